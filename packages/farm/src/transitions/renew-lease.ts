import type { Database } from "@crowdfarm/database";
import type { AttemptId } from "./end-attempt.ts";
import { fromNow } from "./show-lock.ts";

/** running → running. False when the attempt is over, and its worker should stop it. */
export async function renewLease(db: Database, { jobId, attempt }: AttemptId, leaseMs: number): Promise<boolean> {
  const renewed = await db.$executeRaw`
    UPDATE jobs SET due_at = ${fromNow(leaseMs)} WHERE id = ${jobId} AND attempt = ${attempt} AND state = 'running'`;
  return renewed > 0;
}
