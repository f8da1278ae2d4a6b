import { Worker } from "node:worker_threads";

/**
 * A stage may hold the main thread for minutes, so this runs beside it. When the worker has gone it kills this process
 * and all that it started. (On Windows the system does that.) It is source text so that it survives bundling.
 */
const THREAD = `
  const { workerData: { parent, peakMb } } = require("node:worker_threads");
  setInterval(() => {
    if (process.ppid !== parent) process.kill(-process.pid, "SIGKILL");
    peakMb[0] = Math.max(peakMb[0], process.memoryUsage.rss() / 2 ** 20);
  }, 50);
`;

export function residentMb(): number {
  return Math.ceil(process.memoryUsage.rss() / 2 ** 20);
}

/** Returns a function that starts a measurement, which in turn returns the function that ends it. */
export function startWatchdog(parent: number) {
  const peakMb = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  new Worker(THREAD, { eval: true, execArgv: [], workerData: { parent, peakMb } }).unref();

  return () => {
    const before = process.resourceUsage();
    peakMb[0] = residentMb();
    return () => {
      const after = process.resourceUsage();
      const cpuUs = after.userCPUTime + after.systemCPUTime - before.userCPUTime - before.systemCPUTime;
      // The system's figure is exact, but is for the life of the process: it is this job's only if this job raised it.
      const exactMb = after.maxRSS > before.maxRSS ? Math.ceil(after.maxRSS / 1024) : 0;
      return { cpuMs: Math.round(cpuUs / 1000), peakMemoryMb: Math.max(exactMb, peakMb[0], residentMb()) };
    };
  };
}
