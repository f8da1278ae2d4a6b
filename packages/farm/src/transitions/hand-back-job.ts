import { Prisma } from "@crowdfarm/database";
import { storable } from "../text.ts";
import { type AttemptId, endAttempt } from "./end-attempt.ts";
import { WAITING_OR_READY } from "./release.ts";
import { type Change, fromNow } from "./show-lock.ts";

/** running → ready, through no fault of the job, so the attempt does not count against it. */
export function handBackJob(change: Change, id: AttemptId, reason: string, pauseMs = 0): Promise<boolean> {
  const changes = Prisma.sql`state = ${WAITING_OR_READY}, due_at = ${pauseMs > 0 ? fromNow(pauseMs) : Prisma.sql`NULL`}`;
  return endAttempt(change, id, { state: "returned", error: storable(reason) }, changes);
}
