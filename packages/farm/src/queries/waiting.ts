// What a job or a run waits for. It is worked out on each read, so it cannot go stale.

import { quote } from "@crowdfarm/common";
import { Prisma, type Transaction } from "@crowdfarm/database";
import { versionLabel } from "../workers/heartbeat.ts";
import { listProcesses, type ProcessRow } from "./workers.ts";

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

/** The columns of `Needs`, from the table `jobs`, with a run's `link` to it and its last attempt as `latest`. */
export const NEEDS = Prisma.sql`
  jobs.stage, jobs.version, jobs.tags, jobs.memory_mb AS "memoryMb", jobs.priority IS NULL AS "isPaused",
  link.memory_mb AS "ownMemoryMb", latest.error AS "lastError", latest.state = 'failed' AS "hasFailed"`;

export function whyReadyJobWaits(needs: Needs, processes: readonly ProcessRow[]): string {
  return needs.isPaused ? "its run is paused" : (whyNoneCanRun(needs, processes) ?? whyQueued(needs));
}

function whyQueued({ lastError, hasFailed }: Needs): string {
  if (hasFailed) return `it is queued again, for another worker if there is one, after this: ${lastError}`;
  return lastError === null ? "it is queued for a free worker" : `it is queued again after this: ${lastError}`;
}

/** The scheduler's conditions, one at a time, to find the first that no worker meets. */
export function whyNoneCanRun(
  needs: Omit<Needs, "isPaused" | "lastError">,
  processes: readonly ProcessRow[],
): string | undefined {
  const { stage, version, tags, memoryMb } = needs;
  const tag = `tag ${tags.map(quote).join(" or ")}`;
  const noWorker = tags.length > 0 ? `no worker with ${tag}` : "no worker";
  const thing = / with (.+)$/.exec(version)?.[1];
  const asker =
    (needs.ownMemoryMb ?? memoryMb) < memoryMb ? ", which another run of this job asks for. Cancel that one" : "";
  const conditions: [meets: (process: ProcessRow) => boolean, otherwise: string][] = [
    [
      (process) => process.isAlive && (tags.length === 0 || process.tags.some((own) => tags.includes(own))),
      tags.length > 0 ? `no worker has ${tag}` : "no worker is running",
    ],
    [(process) => !thing || process.versions.some((own) => own.endsWith(` with ${thing}`)), `${noWorker} has ${thing}`],
    [(process) => process.versions.includes(versionLabel(needs)), `${noWorker} has version ${version} of ${stage}`],
    [
      (process) => process.takesAnySize || process.memoryMb >= memoryMb,
      `${noWorker} has ${memoryMb} MB of memory${asker}`,
    ],
    [(process) => !process.isDrained, "every worker that can run it is drained"],
    [(process) => process.slots > 0, "every worker that can run it is stopping, or cannot use the farm's storage"],
  ];
  let able = processes;
  for (const [meets, otherwise] of conditions) {
    able = able.filter(meets);
    if (able.length === 0) return otherwise;
  }
  return undefined;
}

/** For those of the runs that are queued or running, and have no job running: a ready job, and why it waits. */
export async function whyRunsWait(db: Transaction, runIds: readonly string[]): Promise<Map<string, string>> {
  const reasons = new Map<string, string>();
  if (runIds.length === 0) return reasons;
  const ready = await db.$queryRaw<(Needs & { runId: string; name: string })[]>`
    SELECT DISTINCT ON (runs.id, jobs.stage) runs.id AS "runId", link.name, ${NEEDS}
    FROM runs
    JOIN run_jobs AS link ON link.run_id = runs.id
    JOIN jobs ON jobs.id = link.job_id AND jobs.state = 'ready'
    LEFT JOIN attempts AS latest ON latest.job_id = jobs.id AND latest.number = jobs.attempt
    WHERE runs.id = ANY(${runIds}::text[]) AND runs.state IN ('queued', 'running') AND NOT EXISTS (
      SELECT FROM run_jobs JOIN jobs ON jobs.id = job_id WHERE run_id = runs.id AND jobs.state = 'running')
    ORDER BY runs.id, jobs.stage, jobs.memory_mb DESC, link.position`;
  const processes = ready.length > 0 ? await listProcesses(db) : [];
  for (const job of ready) {
    // A job that no worker can run is the better answer, since waiting will not help it.
    const obstacle = whyNoneCanRun(job, processes);
    if (obstacle || !reasons.has(job.runId)) reasons.set(job.runId, `${job.name}: ${obstacle ?? whyQueued(job)}`);
  }
  return reasons;
}
