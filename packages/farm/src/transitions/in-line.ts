import type { Database } from "@crowdfarm/database";

/** One to hold the lock, and one to take it the moment that it is free. */
const AT_ONCE = 2;

interface Line {
  active: number;
  waiting: (() => void)[];
}

const lines = new WeakMap<Database, Map<string, Line>>();

/** Waiting for a lock takes a connection, so one busy show could take all of a process's. The rest wait here. */
export async function inLine<T>(db: Database, key: string, work: () => Promise<T>): Promise<T> {
  const own = lines.get(db) ?? new Map<string, Line>();
  const line = own.get(key) ?? { active: 0, waiting: [] };
  lines.set(db, own.set(key, line));
  if (line.active < AT_ONCE) line.active++;
  else await new Promise<void>((admit) => line.waiting.push(admit));
  try {
    return await work();
  } finally {
    const next = line.waiting.shift();
    if (next) next();
    else if (--line.active === 0) own.delete(key);
  }
}
