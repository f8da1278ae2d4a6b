// What Linux says of processes.
import { existsSync, readdirSync, readFileSync } from "node:fs";

export const PROC = { met: () => existsSync("/proc/self/cmdline"), what: "Linux's /proc" };

/** Empty for a process that has ended, even if nobody has collected it yet. */
function commandOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8");
  } catch {
    return "";
  }
}

export const isGone = (pid) => commandOf(pid) === "";

/** The ids of the processes that run a program from this folder. */
export function processesFrom(folder) {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid && commandOf(pid).includes(folder));
}
