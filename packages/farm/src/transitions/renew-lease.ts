import { type Database, Prisma } from "@crowdfarm/database";
import { type AttemptId, isOn } from "./end-attempt.ts";
import { fromNow, onlyFilter } from "./show-lock.ts";

/** running → running. False when the attempt is over, and its worker should stop it. */
export async function renewLease(db: Database, id: AttemptId, leaseMs: number): Promise<boolean> {
  return (await db.$executeRaw`UPDATE jobs SET due_at = ${fromNow(leaseMs)} WHERE ${isOn(id)}`) > 0;
}

/** Returns those that it has left to `renewLease`: they are over, or a transaction holds their row. */
export async function renewLeases<Id extends AttemptId>(db: Database, ids: readonly Id[], leaseMs: number) {
  const [jobIds, attempts] = [ids.map(({ jobId }) => jobId), ids.map(({ attempt }) => attempt)];
  const isNamed = Prisma.sql`attempt = (${attempts}::int[])[array_position(${jobIds}::text[], id)]`;
  const [renewed] = await db.$prepared<[{ id: string; attempt: number }]>(Prisma.sql`
    UPDATE jobs SET due_at = ${fromNow(leaseMs)}
    WHERE id = ANY(ARRAY(
      SELECT id FROM jobs WHERE id = ANY(${jobIds}::text[]) AND ${onlyFilter(Prisma.sql`state = 'running' AND ${isNamed}`)}
      FOR NO KEY UPDATE SKIP LOCKED))
    RETURNING id, attempt`);
  const attemptOf = new Map(renewed.map(({ id, attempt }) => [id, attempt]));
  return ids.filter(({ jobId, attempt }) => attemptOf.get(jobId) !== attempt);
}
