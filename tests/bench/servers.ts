import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { openDatabase } from "@crowdfarm/database";
import { secret } from "../../scripts/servers/daemon.ts";
import { startPostgres } from "../../scripts/servers/postgres.ts";
import { startRedis } from "../../scripts/servers/redis.ts";

/**
 * Gives `work` a new PostgreSQL and Redis, a folder for blobs, and the settings that name them. What it passes to `keep`
 * is stopped when it ends.
 */
export async function withServers(work) {
  const directory = mkdtempSync(path.join(tmpdir(), "crowdfarm-benchmark-"));
  // Under root, PostgreSQL runs as another user.
  chmodSync(directory, 0o755);
  const started = [];
  const keep = (part) => started[started.push(part) - 1];
  try {
    const [postgres, redis] = [keep(await startPostgres(directory)), keep(await startRedis(directory))];
    const db = await openDatabase(postgres);
    keep({ stop: () => db.$disconnect() });
    const lax = await db.$queryRaw`
      SELECT name FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit', 'full_page_writes') AND setting <> 'on'`;
    if (lax.length > 0) throw new Error(`PostgreSQL's commits are not durable: ${lax[0].name} is not on.`);
    const env = {
      CROWDFARM_DATABASE_URL: postgres.url,
      CROWDFARM_REDIS_URL: redis.url,
      CROWDFARM_STORAGE_URL: pathToFileURL(path.join(directory, "blobs")).href,
      CROWDFARM_ADMIN_TOKEN: secret(directory, "admin.token"),
    };
    return await work({ directory, postgres, redis, db, env, keep });
  } finally {
    for (const part of started.reverse()) await part.stop();
    rmSync(directory, { recursive: true, force: true });
  }
}

/** The CPU milliseconds of a process and all that it has started, living or not. NaN except on Linux. */
export function cpuMsOf({ pid }) {
  if (process.platform !== "linux") return Number.NaN;
  const msPerTick = 1000 / Number(execFileSync("getconf", ["CLK_TCK"]));
  const all = readdirSync("/proc").flatMap((id) => (Number(id) > 0 ? readStat(Number(id)) : []));
  const ticksOf = (id) =>
    all.reduce((sum, one) => sum + (one.id === id ? one.ticks : one.parent === id ? ticksOf(one.id) : 0), 0);
  return ticksOf(pid) * msPerTick;
}

/** `ppid`, and `utime` to `cstime`, in proc(5). */
function readStat(id) {
  try {
    const fields = readFileSync(`/proc/${id}/stat`, "latin1").split(") ").at(-1).split(" ").map(Number);
    return { id, parent: fields[1], ticks: fields[11] + fields[12] + fields[13] + fields[14] };
  } catch {
    return [];
  }
}

/** Starts counting, for each name, the CPU milliseconds of its processes. Returns how to read them. */
export function countCpu(groups) {
  const read = () => Object.values(groups).map((group) => group.reduce((sum, one) => sum + cpuMsOf(one), 0));
  const before = read();
  return () => Object.fromEntries(read().map((ms, n) => [Object.keys(groups)[n], ms - before[n]]));
}

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
