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

/** An orphan stays a zombie in a container whose first process reaps nothing. */
export function isDead(pid) {
  try {
    process.kill(pid, 0);
    return existsSync("/proc") && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return true;
  }
}

/** The ids of the processes that run a program from this folder. */
export function processesFrom(folder) {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid && commandOf(pid).includes(folder));
}
