import type { Transaction } from "@crowdfarm/database";
import { storable } from "../text.ts";
import type { AttemptId } from "./end-attempt.ts";
import { fromNow } from "./show-lock.ts";

/** ready → ready: a worker cannot run the job, so it is offered again after a pause. No attempt is made. */
export async function declineJob(tx: Transaction, id: AttemptId, reason: string, pauseMs: number): Promise<void> {
  await tx.$executeRaw`
    UPDATE jobs SET waiting_for = ${storable(reason)}, due_at = ${fromNow(pauseMs)}
    WHERE id = ${id.jobId} AND state = 'ready' AND attempt + 1 = ${id.attempt}`;
}
