import { residentMb } from "./watchdog.ts";

/** A collection takes tens of milliseconds, which is not worth spending on less. */
const WORTH_COLLECTING_MB = 64;

let keptMb = residentMb();

/**
 * Returns to the system what the last jobs have left behind, and gives the size that remains. V8 does not count shared
 * WebAssembly memories towards its next collection, so they would pile up from job to job.
 */
export function giveMemoryBack(): number {
  const nowMb = residentMb();
  keptMb = Math.min(keptMb, nowMb);
  if (nowMb - keptMb < WORTH_COLLECTING_MB) return nowMb;
  const collect = globalThis.gc as ((options?: { type: "minor" }) => void) | undefined;
  collect?.();
  // Buffers are freed on another thread, which the next collection waits for.
  collect?.({ type: "minor" });
  keptMb = residentMb();
  return keptMb;
}
