import { groupBy } from "@crowdfarm/common";
import { Prisma, type Transaction } from "@crowdfarm/database";

export const WORKER_STATES = ["active", "drained", "set-aside", "offline"] as const;

export interface Worker {
  name: string;
  /** A drain shows even while the worker is offline, since it holds when that comes back. */
  state: (typeof WORKER_STATES)[number];
  reason: string | null;
  /** From here to `processes`: over its live processes, or as the last one left them. */
  slots: number;
  memoryMb: number;
  tags: string[];
  release: string;
  seenAt: Date;
  /** How many are alive. */
  processes: number;
  jobs: { id: string; show: string; stage: string; attempt: number; startedAt: Date }[];
}

/** The live processes that are alike in all that decides which jobs they get. */
export interface WorkerKind {
  isDrained: boolean;
  /** Between them. */
  slots: number;
  memoryMb: number;
  takesAnySize: boolean;
  tags: string[];
  versions: string[];
}

/** Its rows are `WorkerKind`s, of which even a large farm has few. */
export const WORKER_KINDS = Prisma.sql`
  SELECT (SELECT drained_at IS NOT NULL FROM workers WHERE name = process.name) AS "isDrained", sum(slots)::int AS slots,
    memory_mb AS "memoryMb", takes_any_size AS "takesAnySize", tags, versions
  FROM worker_processes AS process WHERE alive_until > statement_timestamp()
  GROUP BY 1, memory_mb, takes_any_size, tags, versions`;

interface ProcessRow {
  name: string;
  isAlive: boolean;
  isDrained: boolean;
  setAside: boolean;
  reason: string | null;
  slots: number;
  memoryMb: number;
  tags: string[];
  release: string;
  seenAt: Date;
}

/** By name, and then the one that was seen last first. */
function listProcesses(db: Transaction): Promise<ProcessRow[]> {
  return db.$queryRaw`
    SELECT name, alive_until > statement_timestamp() AS "isAlive", drained_at IS NOT NULL AS "isDrained",
      set_aside AS "setAside", reason, slots, memory_mb AS "memoryMb", tags, release, seen_at AS "seenAt"
    FROM worker_processes JOIN workers USING (name) ORDER BY name COLLATE "C", seen_at DESC`;
}

/** By name. */
export async function listWorkers(db: Transaction): Promise<Worker[]> {
  const processes = groupBy(await listProcesses(db), ({ name }) => name);
  const running = await db.$queryRaw<(Worker["jobs"][number] & { worker: string })[]>`
    SELECT worker, id, show, stage, attempt, started_at AS "startedAt"
    FROM jobs JOIN attempts ON job_id = id AND number = attempt WHERE jobs.state = 'running' ORDER BY started_at`;
  const jobs = groupBy(running, ({ worker }) => worker);
  return [...processes].map(([name, all]) => {
    const [latest] = all;
    const alive = all.filter(({ isAlive }) => isAlive);
    const shown = alive.length > 0 ? alive : [latest];
    return {
      name,
      state: latest.setAside ? "set-aside" : latest.isDrained ? "drained" : alive.length > 0 ? "active" : "offline",
      reason: latest.reason,
      slots: shown.reduce((sum, { slots }) => sum + slots, 0),
      memoryMb: shown.reduce((sum, { memoryMb }) => sum + memoryMb, 0),
      tags: [...new Set(shown.flatMap(({ tags }) => tags))].sort(),
      release: [...new Set(shown.map(({ release }) => release))].sort().join(", "),
      seenAt: latest.seenAt,
      processes: alive.length,
      jobs: (jobs.get(name) ?? []).map(({ worker: _, ...job }) => job),
    };
  });
}
