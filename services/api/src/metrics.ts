// No label holds a user's text, so the number of series is bounded.
import { countStates, JOB_STATES, longestWaitSeconds, RUN_STATES, tallyAttempts, WORKER_STATES } from "@crowdfarm/farm";
import type { Studio } from "@crowdfarm/production";
import { CATALOG_STAGES, STAGES } from "@crowdfarm/spec";
import type { FastifyInstance } from "fastify";
import { Gauge, Histogram, Registry } from "prom-client";
import type { Health } from "./health.ts";

/** Attempts end in other processes and gc deletes them, so they are told over a window rather than as counters. */
const RECENT_MINUTES = 10;

/** A failed attempt is known by its fault. */
const OUTCOMES = ["succeeded", "input", "machine", "memory", "timeout", "lost", "returned", "cancelled"];

/** Times every route that is registered after it. */
export function measureRequests(app: FastifyInstance): Registry {
  const registry = new Registry();
  const requests = new Histogram({
    name: "crowdfarm_http_request_duration_seconds",
    help: "Requests that this process has answered.",
    labelNames: ["method", "route", "status"],
    buckets: [0.01, 0.05, 0.25, 1, 5, 30],
    registers: [registry],
  });
  app.addHook("onResponse", async ({ method, routeOptions: { url } }, { statusCode, elapsedTime }) => {
    const labels = url === undefined ? { method: "any", route: "unknown" } : { method, route: url };
    requests.observe({ ...labels, status: statusCode }, elapsedTime / 1000);
  });
  return registry;
}

/** Read afresh for each scrape. Without the database it leaves out what it cannot know. */
export async function measureFarm({ db, farm }: Studio, health: Health): Promise<Registry> {
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]) =>
    new Gauge({ name: `crowdfarm_${name}`, help, labelNames, registers: [registry] });
  function byState(name: string, help: string, states: readonly string[], amounts: [string, number][]) {
    const amount = gauge(name, help, "state");
    for (const state of states) amount.set({ state }, 0);
    for (const [state, value] of amounts) amount.inc({ state }, value);
  }

  const up = gauge("dependency_up", "Whether this process can reach it.", "dependency");
  for (const [dependency, isUp] of Object.entries(health)) up.set({ dependency }, Number(isUp));
  gauge("api_resident_memory_bytes", "Of this process.").set(process.memoryUsage.rss());
  if (!health.database) return registry;

  const { runs, jobs } = await countStates(db);
  const counts = (rows: { state: string; _count: number }[]) =>
    rows.map(({ state, _count }): [string, number] => [state, _count]);
  byState("runs", "Runs in each state.", RUN_STATES, counts(runs));
  byState("jobs", "Jobs in each state.", JOB_STATES, counts(jobs));
  gauge("oldest_ready_job_age_seconds", "The longest that a job has waited for a worker.").set(
    await longestWaitSeconds(db),
  );

  const workers = await farm.listWorkers();
  const each = workers.map(({ state }): [string, number] => [state, 1]);
  byState("workers", "Workers in each state.", WORKER_STATES, each);
  const slots = workers.flatMap(({ state, slots, processes, jobs }): [string, number][] => [
    ["busy", jobs.length],
    [state === "active" ? "free" : "drained", processes > 0 ? Math.max(0, slots - jobs.length) : 0],
  ]);
  byState("slots", "Slots of live workers.", ["busy", "free", "drained"], slots);

  const recent = `in the last ${RECENT_MINUTES} minutes`;
  const attempts = gauge("recent_attempts", `Attempts that ended ${recent}.`, "stage", "outcome");
  const took = gauge("recent_stage_duration_seconds", `Of attempts that succeeded ${recent}.`, "stage", "statistic");
  for (const stage of [...STAGES, ...CATALOG_STAGES])
    for (const outcome of OUTCOMES) attempts.set({ stage, outcome }, 0);
  for (const { stage, state, fault, count, ...durations } of await tallyAttempts(db, RECENT_MINUTES * 60)) {
    attempts.inc({ stage, outcome: (state === "failed" && fault) || state }, count);
    if (state !== "succeeded") continue;
    for (const [statistic, seconds] of Object.entries(durations)) took.set({ stage, statistic }, seconds);
  }
  return registry;
}
