import { randomUUID } from "node:crypto";
import { type Database, Prisma } from "@crowdfarm/database";
import { type ClaimRow, claimJob, describeClaim } from "../transitions/claim-job.ts";
import { underShowLock } from "../transitions/show-lock.ts";

/** Claims the given job, whatever the scheduler would choose. */
export async function claimOne(db: Database, show: string, jobId: string, worker: string, leaseMs: number) {
  const claiming = claimJob(Prisma.sql`${jobId}`, { worker, claimId: randomUUID() }, leaseMs);
  const [[row]] = await underShowLock<[ClaimRow]>(db, show, [claiming]);
  return describeClaim(row);
}
