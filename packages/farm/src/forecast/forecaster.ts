import { type Database, Prisma } from "@crowdfarm/database";
import { isUnderWay, LINKED_JOBS, type Needs, whyNoneCanRun } from "../queries/waiting.ts";
import type { WorkerKind } from "../queries/workers.ts";
import { type Backlog, estimate } from "./estimate.ts";

/** What is read of the whole farm serves every caller for this long. */
const FRESH_MS = 1000;

/** Up to this age it is still given out while it is read again, so that a steady stream of polls never waits for it. */
const USABLE_MS = 3000;

/** How many of the latest attempts are measured. */
const SAMPLE = 2000;

/** Stands for every show. None has this name. */
const ANY_SHOW = "";

type Place = Omit<Backlog, "seconds">;

export type WorkLeft = Place & { id: string; stages: (Needs & { jobs: number; shared: number })[] };

/** A row for each of the runs that is under way. */
export function workLeft(runIds: readonly string[]): Prisma.Sql {
  return Prisma.sql`
    SELECT runs.id, runs.show, runs.priority, runs.serial::float8, (
      SELECT coalesce(json_agg(stages), '[]') FROM (
        SELECT stage, version, tags, max(jobs.memory_mb) AS "memoryMb", count(DISTINCT id) AS jobs,
          count(DISTINCT id) FILTER (WHERE run_serial <> runs.serial) AS shared
        FROM ${LINKED_JOBS} WHERE link.run_id = runs.id AND state <> 'succeeded'
        GROUP BY stage, version, tags
      ) AS stages
    ) AS stages
    FROM runs WHERE ${isUnderWay(runIds)}`;
}

/** Says how long runs will take, from how long their stages have been taking. */
export class Forecaster {
  readonly #db: Database;
  /** Mean seconds. One outlasts its sample, which a flood of another stage may push out. */
  readonly #means = new Map<string, number>();
  #survey: { time: number; backlog: Promise<Backlog[]> } | undefined;
  #lastAnswer: { time: number; backlog: Backlog[] } | undefined;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Leaves out a run that has a stage that was never timed, or that no worker can run. */
  async secondsLeft(runs: readonly WorkLeft[], kinds: readonly WorkerKind[]): Promise<Map<string, number>> {
    const forecasts = new Map<string, number>();
    const slots = slotsOf(kinds.filter(({ isDrained }) => !isDrained));
    if (slots === 0 || runs.length === 0) return forecasts;
    const backlog = await this.#backlog();
    for (const { id, stages, ...run } of runs) {
      const left = stages.map((stage) => ({
        jobs: stage.jobs,
        shared: stage.shared,
        seconds: this.#meanOf(run.show, stage.stage) ?? Number.NaN,
        slots: slotsOf(kinds.filter((kind) => whyNoneCanRun(stage, [kind]) === undefined)),
      }));
      const seconds = estimate(run, left, backlog, slots);
      if (Number.isFinite(seconds)) forecasts.set(id, Math.ceil(seconds));
    }
    return forecasts;
  }

  /** A show's own shots are the better guide. */
  #meanOf(show: string, stage: string): number | undefined {
    return this.#means.get(keyOf(show, stage)) ?? this.#means.get(keyOf(ANY_SHOW, stage));
  }

  #backlog(): Promise<Backlog[]> | Backlog[] {
    const time = performance.now();
    if (!this.#survey || time - this.#survey.time > FRESH_MS) {
      this.#survey = { time, backlog: this.#measure() };
      this.#survey.backlog.then(
        (backlog) => {
          this.#lastAnswer = { time, backlog };
        },
        () => {},
      );
    }
    return this.#lastAnswer && time - this.#lastAnswer.time < USABLE_MS
      ? this.#lastAnswer.backlog
      : this.#survey.backlog;
  }

  async #measure(): Promise<Backlog[]> {
    const means = await this.#db.$queryRaw<{ show: string | null; stage: string; seconds: number }[]>`
      SELECT show, stage, avg(extract(epoch FROM finished_at - started_at))::float8 AS seconds
      FROM (
        SELECT job_id, started_at, finished_at FROM attempts WHERE state = 'succeeded' AND finished_at IS NOT NULL
        ORDER BY finished_at DESC LIMIT ${SAMPLE}
      ) AS latest, LATERAL (SELECT show, stage FROM jobs WHERE id = job_id OFFSET 0) AS jobs
      GROUP BY stage, ROLLUP (show)`;
    for (const { show, stage, seconds } of means) this.#means.set(keyOf(show ?? ANY_SHOW, stage), seconds);
    const open = await this.#db.$queryRaw<(Place & { stages: Record<string, number> })[]>`
      SELECT show, priority, run_serial::float8 AS serial, json_object_agg(stage, jobs) AS stages FROM (
        SELECT show, priority, run_serial, stage, count(*) AS jobs FROM jobs
        WHERE state IN ('waiting', 'ready', 'running') AND priority IS NOT NULL
        GROUP BY show, priority, run_serial, stage
      ) AS counted GROUP BY show, priority, run_serial`;
    return open.map(({ show, priority, serial, stages }) => {
      const each = Object.entries(stages).map(([stage, jobs]) => jobs * (this.#meanOf(show, stage) ?? 0));
      return { show, priority, serial, seconds: each.reduce((total, seconds) => total + seconds, 0) };
    });
  }
}

function keyOf(show: string, stage: string): string {
  return JSON.stringify([show, stage]);
}

function slotsOf(kinds: WorkerKind[]): number {
  return kinds.reduce((total, { slots }) => total + slots, 0);
}
