import type { Database } from "@crowdfarm/database";
import { handBackJob } from "./hand-back-job.ts";
import { withShowLock } from "./show-lock.ts";

/** running → ready, for every job, without waiting for its lease. Only for a caller that knows no worker is alive. */
export async function recoverJobs(db: Database): Promise<void> {
  const running = await db.job.findMany({
    where: { state: "running" },
    select: { id: true, show: true, attempt: true },
  });
  for (const { id: jobId, show, attempt } of running) {
    await withShowLock(db, show, (tx) => handBackJob(tx, { show, jobId, attempt }, "Its process was killed.", 0));
  }
}
