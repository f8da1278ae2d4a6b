import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { LOG_FD, OVER_CAP } from "./log-pipe.ts";

/**
 * A stage may hold the main thread for minutes, so this runs beside it. When the worker has gone, or the memory cap is
 * passed, it kills this process and all that it started. It is source text so that it survives bundling.
 */
const THREAD = `
  const { existsSync, readdirSync, readFileSync, rmSync, writeSync } = require("node:fs");
  const { workerData: { parent, scratch, peakMb, capMb, startCpuMs, fd, overCap } } = require("node:worker_threads");
  const die = () => process.kill(-process.pid, "SIGKILL");
  const readProc = (pid, file) => {
    try {
      return readFileSync("/proc/" + pid + "/" + file, "latin1");
    } catch {
      return "";
    }
  };
  const groupOf = (pid) => Number(readProc(pid, "stat").split(") ").at(-1).split(" ")[2]);
  const residentKbOf = (pid) => Number(/VmRSS:\\s*(\\d+)/.exec(readProc(pid, "status"))?.[1] ?? 0);
  const measurePrograms = () =>
    readdirSync("/proc")
      .filter((pid) => Number(pid) > 0 && Number(pid) !== process.pid && groupOf(pid) === process.pid)
      .reduce((sum, pid) => sum + residentKbOf(pid) / 1024, 0);
  let ticks = 0;
  let programsMb = 0;
  setInterval(() => {
    if (process.ppid !== parent) {
      try {
        rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
      } finally {
        die();
      }
    }
    // Reading every process is slow, so it is done seldom, and only for a job that has a folder to run programs in.
    if (!existsSync(scratch) || !existsSync("/proc/self/stat")) programsMb = 0;
    else if (ticks++ % 5 === 0) programsMb = measurePrograms();
    const residentMb = Math.ceil(process.memoryUsage.rss() / 2 ** 20 + programsMb);
    peakMb[0] = Math.max(peakMb[0], residentMb);
    if (capMb[0] === 0 || residentMb <= capMb[0]) return;
    try {
      const { user, system } = process.cpuUsage();
      writeSync(fd, overCap + residentMb + " " + Math.round((user + system) / 1000 - startCpuMs[0]) + "\\n");
    } finally {
      die();
    }
  }, 50);
`;

export function residentMb(): number {
  return Math.ceil(process.memoryUsage.rss() / 2 ** 20);
}

const MS_PER_TICK = 10;

/** Of the programs that this process has run to their end. Only Linux tells: `cutime` and `cstime` in proc(5). */
function programsCpuMs(): number {
  if (process.platform !== "linux") return 0;
  const stat = readFileSync("/proc/self/stat", "latin1");
  const [user, system] = stat
    .slice(stat.lastIndexOf(") ") + 2)
    .split(" ")
    .slice(13);
  return (Number(user) + Number(system)) * MS_PER_TICK;
}

/** Returns a function that starts a measurement under a cap, which in turn returns the function that ends it. */
export function startWatchdog(parent: number, scratch: string) {
  const shared = () => new Float64Array(new SharedArrayBuffer(Float64Array.BYTES_PER_ELEMENT));
  const [peakMb, capMb, startCpuMs] = [shared(), shared(), shared()];
  const workerData = { parent, scratch, peakMb, capMb, startCpuMs, fd: LOG_FD, overCap: OVER_CAP };
  new Worker(THREAD, { eval: true, execArgv: [], workerData }).unref();

  return (memoryCapMb: number | null) => {
    const before = process.resourceUsage();
    const programsBefore = programsCpuMs();
    startCpuMs[0] = (before.userCPUTime + before.systemCPUTime) / 1000;
    capMb[0] = memoryCapMb ?? 0;
    peakMb[0] = residentMb();
    return () => {
      capMb[0] = 0;
      const after = process.resourceUsage();
      const cpuUs = after.userCPUTime + after.systemCPUTime - before.userCPUTime - before.systemCPUTime;
      // The system's figure is exact, but is for the life of the process: it is this job's only if this job raised it.
      const exactMb = after.maxRSS > before.maxRSS ? Math.ceil(after.maxRSS / 1024) : 0;
      return {
        cpuMs: Math.round(cpuUs / 1000) + programsCpuMs() - programsBefore,
        peakMemoryMb: Math.max(exactMb, peakMb[0], residentMb()),
      };
    };
  };
}
