import type { Database } from "@crowdfarm/database";
import type { Ticket } from "../queue/queue.ts";
import type { AttemptId } from "../transitions/end-attempt.ts";

/** The attempt that a ticket would start, with what a worker needs to judge whether it can run it. */
export interface Offer extends AttemptId {
  stage: string;
  version: string;
  params: unknown;
  memoryMb: number;
}

/** Undefined for a ticket that is out of date. */
export async function getOffer(db: Database, { jobId, attempt }: Ticket): Promise<Offer | undefined> {
  const [job] = await db.$queryRaw<(Pick<Offer, "show" | "stage" | "version" | "memoryMb"> & { params: string })[]>`
    SELECT show, stage, version, params, memory_mb AS "memoryMb" FROM jobs
    WHERE id = ${jobId} AND state = 'ready' AND attempt + 1 = ${attempt}`;
  return job && { ...job, jobId, attempt, params: JSON.parse(job.params) };
}
