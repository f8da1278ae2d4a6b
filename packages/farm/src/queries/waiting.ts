// What a job or a run waits for. It is worked out on each read, so it cannot go stale.

import { quote } from "@crowdfarm/common";
import { Prisma } from "@crowdfarm/database";
import { onlyFilter } from "../transitions/show-lock.ts";
import { versionLabel } from "../workers/heartbeat.ts";
import type { WorkerKind } from "./workers.ts";

/** What a ready job asks of a worker. */
export interface Needs {
  stage: string;
  version: string;
  tags: string[];
  memoryMb: number;
  /** Less than `memoryMb` when that is what another run asks for. */
  ownMemoryMb?: number;
  isPaused: boolean;
  /** How its last attempt ended, if it has had one. */
  lastError: string | null;
  hasFailed?: boolean;
}

/** For a FROM clause: `link`s, each with its row of `jobs`. The OFFSET makes the planner start from the links. */
export const LINKED_JOBS = Prisma.sql`
  run_jobs AS link CROSS JOIN LATERAL (SELECT * FROM jobs WHERE id = link.job_id OFFSET 0) AS jobs`;

/** Follows `LINKED_JOBS`. */
export const WITH_LATEST_ATTEMPT = Prisma.sql`
  LEFT JOIN LATERAL (SELECT * FROM attempts WHERE job_id = jobs.id AND number = jobs.attempt OFFSET 0) AS latest ON true`;

/** Of the table `runs`: it is one of these, and is queued or running. */
export function isUnderWay(runIds: readonly string[]): Prisma.Sql {
  return Prisma.sql`runs.id = ANY(${runIds}::text[]) AND ${onlyFilter(Prisma.sql`runs.state IN ('queued', 'running')`)}`;
}

/** The columns of `Needs`, from `LINKED_JOBS` and `WITH_LATEST_ATTEMPT`. */
export const NEEDS = Prisma.sql`
  jobs.stage, jobs.version, jobs.tags, jobs.memory_mb AS "memoryMb", jobs.priority IS NULL AS "isPaused",
  link.memory_mb AS "ownMemoryMb", latest.error AS "lastError", latest.state = 'failed' AS "hasFailed"`;

export function whyReadyJobWaits(needs: Needs, kinds: readonly WorkerKind[]): string {
  return needs.isPaused ? "its run is paused" : (whyNoneCanRun(needs, kinds) ?? whyQueued(needs));
}

function whyQueued({ lastError, hasFailed }: Needs): string {
  if (hasFailed) return `it is queued again, for another worker if there is one, after this: ${lastError}`;
  return lastError === null ? "it is queued for a free worker" : `it is queued again after this: ${lastError}`;
}

/** The scheduler's conditions, one at a time, to find the first that no worker meets. */
export function whyNoneCanRun(
  needs: Omit<Needs, "isPaused" | "lastError">,
  kinds: readonly WorkerKind[],
): string | undefined {
  const { stage, version, tags, memoryMb } = needs;
  const tag = `tag ${tags.map(quote).join(" or ")}`;
  const noWorker = tags.length > 0 ? `no worker with ${tag}` : "no worker";
  const thing = / with (.+)$/.exec(version)?.[1];
  const asker =
    (needs.ownMemoryMb ?? memoryMb) < memoryMb ? ", which another run of this job asks for. Cancel that one" : "";
  const conditions: [meets: (kind: WorkerKind) => boolean, otherwise: string][] = [
    [
      (kind) => tags.length === 0 || kind.tags.some((own) => tags.includes(own)),
      tags.length > 0 ? `no worker has ${tag}` : "no worker is running",
    ],
    [(kind) => !thing || kind.versions.some((own) => own.endsWith(` with ${thing}`)), `${noWorker} has ${thing}`],
    [(kind) => kind.versions.includes(versionLabel(needs)), `${noWorker} has version ${version} of ${stage}`],
    [(kind) => kind.takesAnySize || kind.memoryMb >= memoryMb, `${noWorker} has ${memoryMb} MB of memory${asker}`],
    [(kind) => !kind.isDrained, "every worker that can run it is drained"],
    [(kind) => kind.slots > 0, "every worker that can run it is stopping, or cannot use the farm's storage"],
  ];
  let able = kinds;
  for (const [meets, otherwise] of conditions) {
    able = able.filter(meets);
    if (able.length === 0) return otherwise;
  }
  return undefined;
}

export type ReadyJob = Needs & { runId: string; name: string };

/** Of those of the runs that are under way and have no job running: for each stage, its largest `ReadyJob`. */
export function readyJobsOf(runIds: readonly string[]): Prisma.Sql {
  return Prisma.sql`
    SELECT runs.id AS "runId", ready.* FROM runs, LATERAL (
      SELECT DISTINCT ON (jobs.stage) link.name, ${NEEDS} FROM ${LINKED_JOBS} ${WITH_LATEST_ATTEMPT}
      WHERE link.run_id = runs.id AND jobs.state = 'ready'
      ORDER BY jobs.stage, jobs.memory_mb DESC, link.position
    ) AS ready
    WHERE ${isUnderWay(runIds)}
      AND (SELECT true FROM ${LINKED_JOBS} WHERE link.run_id = runs.id AND jobs.state = 'running' LIMIT 1) IS NULL
    ORDER BY runs.id, ready.stage`;
}

/** For each of their runs: one of the jobs, and why it waits. */
export function whyRunsWait(ready: readonly ReadyJob[], kinds: readonly WorkerKind[]): Map<string, string> {
  const reasons = new Map<string, string>();
  for (const job of ready) {
    // A job that no worker can run is the better answer, since waiting will not help it.
    const obstacle = whyNoneCanRun(job, kinds);
    if (obstacle || !reasons.has(job.runId)) reasons.set(job.runId, `${job.name}: ${obstacle ?? whyQueued(job)}`);
  }
  return reasons;
}
