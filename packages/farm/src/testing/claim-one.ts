import { randomUUID } from "node:crypto";
import type { Database } from "@crowdfarm/database";
import { claimJob } from "../transitions/claim-job.ts";
import { withShowLock } from "../transitions/show-lock.ts";

/** Claims the given job, whatever the scheduler would choose. */
export function claimOne(db: Database, show: string, jobId: string, worker: string, leaseMs: number) {
  const claimant = { worker, claimId: randomUUID() };
  return withShowLock(db, show, (tx) => claimJob({ tx, show, tickets: [] }, jobId, claimant, leaseMs));
}
