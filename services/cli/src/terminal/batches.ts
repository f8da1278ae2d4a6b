import { byteSize, counted, groupBy, grouped, listed } from "@crowdfarm/common";
import { faultText } from "@crowdfarm/spec";
import type { Batch, BatchFailure, BatchReport, BatchSummary, Run, SkippedShot } from "@crowdfarm/spec/api";
import { drawLive, keepLive, note } from "./print.ts";
import { bar, canDraw, fit, IDLE_NOTICE_MS, type Piece } from "./progress.ts";
import { duration, table, timeBetween, timeLeft } from "./words.ts";

export function runName({ shot, wedge }: Pick<Run, "shot" | "wedge">): string {
  const values = Object.entries(wedge ?? {}).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return values.length > 0 ? `${shot} (${values.join(" ")})` : shot;
}

export function countsText({ counts }: BatchSummary): string {
  return Object.entries(counts)
    .flatMap(([state, count]) => (count > 0 ? `${grouped(count)} ${state}` : []))
    .join(", ");
}

export function batchLine(batch: BatchSummary): string {
  const took = batch.finishedAt ? ` in ${timeBetween(batch.createdAt, batch.finishedAt)}` : "";
  return `${batch.title}: ${batch.state}${took} (${countsText(batch)})`;
}

/** What a control did, which the batch's new state alone does not tell. */
export function controlLine(verb: "cancel" | "retry", before: BatchSummary, after: BatchSummary): string {
  if (verb === "cancel") {
    const cancelled = after.counts.cancelled - before.counts.cancelled;
    return cancelled > 0 ? `Cancelled ${counted(cancelled, "run")}.` : "There is no run to cancel.";
  }
  const stopped = ({ counts }: BatchSummary) => counts.failed + counts.cancelled;
  const retried = stopped(before) - stopped(after);
  const lines = [retried > 0 ? `Retrying ${counted(retried, "run")}.` : "There is no run to retry."];
  if (stopped(after) > 0) lines.push("Those whose jobs were cleared away must be submitted again.");
  if (after.counts.refused > 0) lines.push("A refused shot has no run: mend it, and submit it again.");
  return lines.join(" ");
}

export function skippedLines(skipped: SkippedShot[]): string[] {
  return skipped.map(({ show, shot, reason }) => `Skipped ${show} / ${shot}: ${reason}`);
}

export function failureLines(failures: BatchFailure[]): string[] {
  return failures.flatMap(({ show, shot, source, index, run, job, error, errors }) => {
    const named = [show, shot].filter((part) => part !== null).join(" / ");
    const place = source ?? (index === null ? undefined : `spec ${index + 1}`);
    const title = named && place ? `${named} (${place})` : named || place || "a shot";
    if (run !== null) return [`Failed ${title}, in ${job}: ${error}`, `  Logs: crowdfarm logs ${run}`];
    return [`Refused ${title}:`, ...errors.map((fault) => `  ${faultText(fault)}`)];
  });
}

const MOST_WARNINGS = 20;
const MOST_NAMED = 5;

/** Each once, with the shots that have it. The rarest come first, since a rig's own are in every shot. */
export function shotWarningLines({ shots }: Pick<BatchReport, "shots">): string[] {
  const all = shots.flatMap((row) => row.warnings.map((warning) => ({ warning, name: runName(row) })));
  const lines = [...groupBy(all, ({ warning }) => warning)]
    .map(([warning, own]) => ({ warning, names: own.map(({ name }) => name).sort() }))
    .sort((a, b) => a.names.length - b.names.length)
    .map(({ warning, names }) => `Warning in ${listed(names, MOST_NAMED)}: ${warning}`);
  const rest = lines.length - MOST_WARNINGS;
  return rest > 0 ? [...lines.slice(0, MOST_WARNINGS), `The report has ${counted(rest, "more warning")}.`] : lines;
}

export function reportLines({ shots }: BatchReport): string[] {
  const rows = shots.map((row) => {
    const change = (figure: "agents" | "prototypes" | "bytes", word: (value: number) => string) =>
      [row.before, row.after].map((side) => (side ? word(side[figure]) : "-")).join(" → ");
    const picture = row.pictureChange === null ? "" : `${(100 * row.pictureChange).toFixed(1)}%`.padStart(7);
    return [
      row.show,
      runName(row),
      row.state,
      picture,
      change("agents", grouped),
      change("prototypes", grouped),
      change("bytes", byteSize),
      row.staleEdits > 0 ? counted(row.staleEdits, "stale edit") : "",
    ];
  });
  return table([["show", "shot", "state", "picture", "agents", "prototypes", "size", ""], ...rows]);
}

/** Bars on a terminal, and elsewhere a line for each shot as it ends. */
export function startBatchProgress(): { show(batch: Batch): void; end(): void } {
  const started = Date.now();
  const told = new Set<string>();
  let moved = { done: -1, time: started };

  function whyIdle({ runs, progress }: Batch): string | undefined {
    const live = runs.filter((run) => run.finishedAt === null);
    const reasons = live.map((run) => (run.state === "paused" ? `the run ${run.id} is paused` : run.waitingFor));
    if (moved.done !== progress.done || reasons.includes(null)) moved = { done: progress.done, time: Date.now() };
    return live.length > 0 && Date.now() - moved.time > IDLE_NOTICE_MS ? `Waiting: ${reasons[0]}` : undefined;
  }

  function draw(batch: Batch): void {
    const { runs, counts, progress, etaSeconds, finishedAt } = batch;
    if (runs.length === 0) return;
    const row = (label: string, total: number, parts: Parameters<typeof bar>[1], remark: string): Piece[] => [
      [`  ${label}  `],
      ...bar(total, parts),
      [` ${`${parts.done}/${total}`.padStart(2 * String(progress.total).length + 1)}  `],
      [remark, "dim"],
    ];
    const left = etaSeconds && !finishedAt ? `, ${timeLeft(etaSeconds)} left` : "";
    const time = whyIdle(batch) ?? duration(Date.now() - started) + left;
    drawLive(
      [
        row("shots", runs.length, { ...counts, done: counts.succeeded }, countsText(batch)),
        row("jobs ", Math.max(1, progress.total), { done: progress.done, failed: 0, running: 0 }, time),
      ].map(fit),
    );
  }

  function tell(batch: Batch): void {
    const ended = batch.runs.filter((run) => run.finishedAt !== null);
    const news = ended.filter((run) => !told.has(run.id));
    for (const [i, run] of news.entries()) {
      told.add(run.id);
      note(`[${ended.length - news.length + i + 1}/${batch.runs.length}] ${runName(run)} ${run.state}`);
    }
    const reason = whyIdle(batch);
    if (reason === undefined || told.has(reason)) return;
    told.add(reason);
    note(reason);
  }
  return { show: canDraw() ? draw : tell, end: keepLive };
}
