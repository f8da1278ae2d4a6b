import type { Database } from "@crowdfarm/database";

/** Forgets the workers that have not been seen since a time, and counts them. A drain must hold, so those stay. */
export async function forgetWorkers(db: Database, unseenSince: Date, dryRun: boolean): Promise<number> {
  const where = { drainedAt: null, processes: { none: { seenAt: { gte: unseenSince } } } };
  return dryRun ? db.worker.count({ where }) : (await db.worker.deleteMany({ where })).count;
}
