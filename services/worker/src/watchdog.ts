import { Worker } from "node:worker_threads";
import { LOG_FD, OVER_CAP } from "./log-pipe.ts";

/**
 * A stage may hold the main thread for minutes, so this runs beside it. When the worker has gone, or the memory cap is
 * passed, it kills this process and all that it started. It is source text so that it survives bundling.
 */
const THREAD = `
  const { writeSync } = require("node:fs");
  const { workerData: { parent, peakMb, capMb, startCpuMs, fd, overCap } } = require("node:worker_threads");
  const die = () => process.kill(-process.pid, "SIGKILL");
  setInterval(() => {
    if (process.ppid !== parent) die();
    const residentMb = Math.ceil(process.memoryUsage.rss() / 2 ** 20);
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

/** Returns a function that starts a measurement under a cap, which in turn returns the function that ends it. */
export function startWatchdog(parent: number) {
  const shared = () => new Float64Array(new SharedArrayBuffer(Float64Array.BYTES_PER_ELEMENT));
  const [peakMb, capMb, startCpuMs] = [shared(), shared(), shared()];
  const workerData = { parent, peakMb, capMb, startCpuMs, fd: LOG_FD, overCap: OVER_CAP };
  new Worker(THREAD, { eval: true, execArgv: [], workerData }).unref();

  return (memoryCapMb: number | null) => {
    const before = process.resourceUsage();
    startCpuMs[0] = (before.userCPUTime + before.systemCPUTime) / 1000;
    capMb[0] = memoryCapMb ?? 0;
    peakMb[0] = residentMb();
    return () => {
      capMb[0] = 0;
      const after = process.resourceUsage();
      const cpuUs = after.userCPUTime + after.systemCPUTime - before.userCPUTime - before.systemCPUTime;
      // The system's figure is exact, but is for the life of the process: it is this job's only if this job raised it.
      const exactMb = after.maxRSS > before.maxRSS ? Math.ceil(after.maxRSS / 1024) : 0;
      return { cpuMs: Math.round(cpuUs / 1000), peakMemoryMb: Math.max(exactMb, peakMb[0], residentMb()) };
    };
  };
}
