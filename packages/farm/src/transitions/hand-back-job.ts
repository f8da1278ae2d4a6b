import { Prisma, type Transaction } from "@crowdfarm/database";
import { storable } from "../text.ts";
import { type AttemptId, endAttempt } from "./end-attempt.ts";
import { fromNow } from "./show-lock.ts";

/** running → ready, through no fault of the job, so the attempt does not count against it. */
export async function handBackJob(tx: Transaction, id: AttemptId, reason: string, pauseMs: number): Promise<boolean> {
  const error = storable(reason);
  const changes = Prisma.sql`state = 'ready', waiting_for = ${error}, due_at = ${fromNow(pauseMs)}`;
  return (await endAttempt(tx, id, { state: "returned", error }, changes)) !== undefined;
}
