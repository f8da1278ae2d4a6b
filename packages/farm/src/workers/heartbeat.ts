import { Prisma } from "@crowdfarm/database";
import type { StageVersion } from "../graph.ts";
import { fromNow } from "../transitions/show-lock.ts";

/** What a worker process declares of itself. */
export interface WorkerProcess {
  /** New at each start. */
  id: string;
  /** Lasts across restarts, and with it a drain. Processes may share one. */
  name: string;
  /** None while it is stopping, or cannot use the farm's storage. */
  slots: number;
  memoryMb: number;
  /** It tries a job that asks for more than its memory too, by itself. */
  takesAnySize: boolean;
  tags: readonly string[];
  versions: readonly StageVersion[];
  release: string;
}

export function versionLabel({ stage, version }: StageVersion): string {
  return `${stage}@${version}`;
}

/** Of a row of `worker_processes`, under the given name. */
export function isTakingJobs(process: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(
    ${process}.slots > 0 AND ${process}.alive_until > statement_timestamp()
    AND EXISTS (SELECT FROM workers WHERE workers.name = ${process}.name AND workers.drained_at IS NULL))`;
}

/** Registers the process if need be, and forgets the dead ones of its name. If it is drained, a row has the `reason`. */
export function heartbeat(process: WorkerProcess, aliveMs: number): Prisma.Sql {
  const { id, name, slots, memoryMb, takesAnySize, tags, versions, release } = process;
  return Prisma.sql`
    WITH named AS (
      INSERT INTO workers (name) VALUES (${name}) ON CONFLICT DO NOTHING
    ), beaten AS (
      INSERT INTO worker_processes
        (id, name, slots, memory_mb, takes_any_size, tags, versions, release, started_at, seen_at, alive_until)
      VALUES (${id}, ${name}, ${slots}, ${memoryMb}, ${takesAnySize}, ${tags}::text[], ${versions.map(versionLabel)}::text[],
        ${release}, now(), now(), ${fromNow(aliveMs)})
      ON CONFLICT (id) DO UPDATE SET slots = excluded.slots, seen_at = excluded.seen_at, alive_until = excluded.alive_until
    ), forgotten AS (
      DELETE FROM worker_processes WHERE id = ANY(ARRAY(
        SELECT id FROM worker_processes WHERE name = ${name} AND id <> ${id} AND alive_until < now() FOR UPDATE SKIP LOCKED))
    )
    SELECT coalesce(reason, '') AS reason FROM workers WHERE name = ${name} AND drained_at IS NOT NULL`;
}
