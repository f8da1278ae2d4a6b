import { styleText } from "node:util";
import { counted } from "@crowdfarm/common";
import type { Job, Run } from "@crowdfarm/spec/api";
import { drawLive, keepLive, note, printable } from "./print.ts";
import { duration, timeBetween, timeLeft } from "./words.ts";

export interface Progress {
  show(run: Run, jobs: Job[]): void;
  end(): void;
}

/** Bars on a terminal, and plain lines elsewhere. */
export function startProgress(): Progress {
  return canDraw() ? bars() : plainLines();
}

export function canDraw(): boolean {
  return process.stderr.isTTY && process.env.TERM !== "dumb";
}

/** A run is often idle for a moment between two jobs. After this long, the user should hear why. */
export const IDLE_NOTICE_MS = 3000;

/** Returns a function that says why a run stands still, once it has for a while. */
function watchIdling(): (run: Run) => string | undefined {
  let since: { done: number; time: number } | undefined;
  return ({ id, state, waitingFor, progress: { done } }) => {
    if (state === "paused") return `The run is paused. "crowdfarm resume ${id}" carries it on.`;
    if (waitingFor === null || since?.done !== done) since = { done, time: Date.now() };
    return Date.now() - since.time > IDLE_NOTICE_MS ? `Waiting: ${waitingFor}` : undefined;
  };
}

function plainLines(): Progress {
  const whyIdle = watchIdling();
  const finished = new Set<string>();
  const reasons = new Set<string>();
  return {
    show(run, jobs) {
      const cached = jobs.filter((job) => job.cached && !finished.has(job.name));
      for (const job of cached) finished.add(job.name);
      if (cached.length > 0) note(`[${finished.size}/${jobs.length}] ${counted(cached.length, "job")} cached`);
      for (const job of jobs) {
        if (job.state !== "succeeded" || finished.has(job.name)) continue;
        finished.add(job.name);
        note(`[${finished.size}/${jobs.length}] ${job.name} (${timeBetween(job.startedAt, job.finishedAt)})`);
      }
      const reason = whyIdle(run);
      if (reason && !reasons.has(reason)) {
        reasons.add(reason);
        note(reason);
      }
    },
    end() {},
  };
}

type Style = Parameters<typeof styleText>[0];
export type Piece = [text: string, style?: Style];

const BAR_WIDTH = 24;

function bars(): Progress {
  const started = Date.now();
  const whyIdle = watchIdling();
  return {
    show(run, jobs) {
      if (jobs.length === 0) return;
      const stages = [...new Set(jobs.map((job) => job.stage))];
      const labelWidth = Math.max(...stages.map((stage) => stage.length));
      const countWidth = 2 * String(jobs.length).length + 1;
      const row = (label: string, members: Job[], remark: Piece): Piece[] => [
        [`  ${label.padEnd(labelWidth)}  `],
        ...bar(members.length, {
          done: countOf(members, "succeeded"),
          failed: countOf(members, "failed"),
          running: countOf(members, "running"),
        }),
        [` ${`${countOf(members, "succeeded")}/${members.length}`.padStart(countWidth)}  `],
        remark,
      ];
      const rows = stages.map((stage) => {
        const members = jobs.filter((job) => job.stage === stage);
        return row(stage, members, remarkOn(members));
      });
      const left = run.etaSeconds && !run.finishedAt ? `, ${timeLeft(run.etaSeconds)} left` : "";
      rows.push(row("all", jobs, [whyIdle(run) ?? duration(Date.now() - started) + left, "dim"]));
      // The cursor cannot go back to a line that has scrolled away.
      drawLive(rows.slice(1 - Math.max(2, process.stderr.rows || 24)).map(fit));
    },
    end: keepLive,
  };
}

function countOf(jobs: Job[], state: Job["state"]): number {
  return jobs.filter((job) => job.state === state).length;
}

export function bar(total: number, { done, failed, running }: Record<"done" | "failed" | "running", number>): Piece[] {
  const doneWidth = Math.floor((BAR_WIDTH * done) / total);
  const busyWidth = Math.floor((BAR_WIDTH * (done + failed + running)) / total) - doneWidth;
  return [
    ["█".repeat(doneWidth), "green"],
    ["▒".repeat(busyWidth), failed > 0 ? "red" : "cyan"],
    ["·".repeat(BAR_WIDTH - doneWidth - busyWidth), "dim"],
  ];
}

function remarkOn(jobs: Job[]): Piece {
  const failed = jobs.find((job) => job.state === "failed");
  if (failed) return [`${failed.name} failed`, "red"];
  const running = jobs.filter((job) => job.state === "running");
  if (running.length > 0) return [running.map((job) => job.name.replace(`${job.stage}/`, "")).join(", "), "cyan"];
  const cached = jobs.filter((job) => job.cached).length;
  return [cached === 0 ? "" : cached === jobs.length ? "cached" : `${cached} cached`, "dim"];
}

/** Cuts a line to the terminal's width, since one that wraps would upset the redrawing. */
export function fit(pieces: Piece[]): string {
  let room = (process.stderr.columns || 80) - 1;
  const shown = pieces.map(([text, style]) => {
    // East Asian scripts and emoji may take two columns a character.
    const kept = [...printable(text).replace(/\s/g, " ")].filter((character) => {
      room -= /[\u1100-\u115f\u2600-\u{10ffff}]/u.test(character) ? 2 : 1;
      return room >= 0;
    });
    return style && process.stderr.hasColors() ? styleText(style, kept.join("")) : kept.join("");
  });
  return shown.join("");
}
