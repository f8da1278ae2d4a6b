import type { Database } from "@crowdfarm/database";
import { type Needs, whyNoneCanRun } from "../queries/waiting.ts";
import { listProcesses, type ProcessRow } from "../queries/workers.ts";
import { type Backlog, estimate } from "./estimate.ts";

/** What is read of the whole farm serves every caller for this long. */
const FRESH_MS = 1000;

/** How many of the latest attempts are measured. */
const SAMPLE = 2000;

/** Stands for every show. None has this name. */
const ANY_SHOW = "";

type Place = Omit<Backlog, "seconds">;

/** Says how long runs will take, from how long their stages have been taking. */
export class Forecaster {
  readonly #db: Database;
  /** Mean seconds. One outlasts its sample, which a flood of another stage may push out. */
  readonly #means = new Map<string, number>();
  #survey: { time: number; backlog: Promise<Backlog[]> } | undefined;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Leaves out a run that is not queued or running, or has a stage that was never timed or that no worker can run. */
  async secondsLeft(runIds: readonly string[]): Promise<Map<string, number>> {
    const forecasts = new Map<string, number>();
    if (runIds.length === 0) return forecasts;
    const processes = await listProcesses(this.#db);
    const slots = slotsOf(processes.filter(({ isAlive, isDrained }) => isAlive && !isDrained));
    if (slots === 0) return forecasts;
    const backlog = await this.#backlog();
    for (const { id, stages, ...run } of await this.#workLeft(runIds)) {
      const left = stages.map((stage) => ({
        jobs: stage.jobs,
        shared: stage.shared,
        seconds: this.#meanOf(run.show, stage.stage) ?? Number.NaN,
        slots: slotsOf(processes.filter((process) => whyNoneCanRun(stage, [process]) === undefined)),
      }));
      const seconds = estimate(run, left, backlog, slots);
      if (Number.isFinite(seconds)) forecasts.set(id, Math.ceil(seconds));
    }
    return forecasts;
  }

  #workLeft(runIds: readonly string[]) {
    return this.#db.$queryRaw<(Place & { id: string; stages: (Needs & { jobs: number; shared: number })[] })[]>`
      SELECT runs.id, runs.show, runs.priority, runs.serial::float8, json_agg(stages) AS stages
      FROM runs, LATERAL (
        SELECT stage, version, tags, max(memory_mb) AS "memoryMb", count(*) AS jobs,
          count(*) FILTER (WHERE run_serial <> runs.serial) AS shared
        FROM jobs
        WHERE id IN (SELECT job_id FROM run_jobs WHERE run_id = runs.id) AND state <> 'succeeded'
        GROUP BY stage, version, tags
      ) AS stages
      WHERE runs.id = ANY(${runIds}::text[]) AND runs.state IN ('queued', 'running')
      GROUP BY runs.id`;
  }

  /** A show's own shots are the better guide. */
  #meanOf(show: string, stage: string): number | undefined {
    return this.#means.get(keyOf(show, stage)) ?? this.#means.get(keyOf(ANY_SHOW, stage));
  }

  #backlog(): Promise<Backlog[]> {
    const time = performance.now();
    if (!this.#survey || time - this.#survey.time > FRESH_MS) this.#survey = { time, backlog: this.#measure() };
    return this.#survey.backlog;
  }

  async #measure(): Promise<Backlog[]> {
    const means = await this.#db.$queryRaw<{ show: string | null; stage: string; seconds: number }[]>`
      SELECT show, stage, avg(extract(epoch FROM finished_at - started_at))::float8 AS seconds
      FROM (
        SELECT job_id, started_at, finished_at FROM attempts WHERE state = 'succeeded' AND finished_at IS NOT NULL
        ORDER BY finished_at DESC LIMIT ${SAMPLE}
      ) AS latest JOIN jobs ON jobs.id = job_id
      GROUP BY stage, ROLLUP (show)`;
    for (const { show, stage, seconds } of means) this.#means.set(keyOf(show ?? ANY_SHOW, stage), seconds);
    const open = await this.#db.$queryRaw<(Place & { stage: string; jobs: number })[]>`
      SELECT show, priority, run_serial::float8 AS serial, stage, count(*)::int AS jobs FROM jobs
      WHERE state IN ('waiting', 'ready', 'running') AND priority IS NOT NULL
      GROUP BY show, priority, run_serial, stage`;
    return open.map(({ stage, jobs, ...place }) => ({
      ...place,
      seconds: jobs * (this.#meanOf(place.show, stage) ?? 0),
    }));
  }
}

function keyOf(show: string, stage: string): string {
  return JSON.stringify([show, stage]);
}

function slotsOf(processes: ProcessRow[]): number {
  return processes.reduce((total, { slots }) => total + slots, 0);
}
