import os from "node:os";

/** All that the machine or container has. */
export function machineMemoryMb(): number {
  return Math.floor(Math.min(os.totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / 2 ** 20);
}
