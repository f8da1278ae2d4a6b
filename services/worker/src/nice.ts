import { writeFileSync } from "node:fs";
import os from "node:os";

/** Makes a process that leads a session, and all that it starts, give way to the machine's other work. */
export function beNice(pid: number, asked: number): void {
  const nice = Math.max(asked, os.getPriority());
  if (nice <= 0) return;
  try {
    os.setPriority(pid, nice);
    // Linux may share the processor out between sessions first, and then a process's own value counts only within its session.
    writeFileSync(`/proc/${pid}/autogroup`, String(nice), { flag: "r+" });
  } catch {
    // It has ended already, or this system does not group sessions.
  }
}
