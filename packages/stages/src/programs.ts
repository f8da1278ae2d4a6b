// Other makers' programs, which a job runs in its scratch folder. They stay in the stage's process group, so whatever
// stops the job stops them too.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { access, constants, stat } from "node:fs/promises";
import path from "node:path";
import { createInterface } from "node:readline";
import { withDeadline } from "@crowdfarm/common";
import type { JobContext } from "@crowdfarm/farm/graph";

/** The farm's settings, and those of its storage and database. */
const WITHHELD = /^(CROWDFARM_|AWS_|PG[A-Z]+$)/;

/** How long a program's output is waited for after it has ended, since something that it started may hold the pipe. */
const LAST_OUTPUT_MS = 2000;

/** The absolute path of a program: one with a slash is found from `folder`, and any other on the search path. */
export async function findProgram(program: string, searchPath = "", folder = "."): Promise<string | undefined> {
  const folders = program === path.basename(program) ? searchPath.split(path.delimiter).filter(Boolean) : [folder];
  const names = process.platform === "win32" ? [`${program}.exe`, program] : [program];
  for (const file of folders.flatMap((from) => names.map((name) => path.resolve(from, name)))) {
    const isProgram = access(file, constants.X_OK).then(async () => (await stat(file)).isFile());
    if (await isProgram.catch(() => false)) return file;
  }
  return undefined;
}

/** Logs the program's output. Resolves to how it failed, or to undefined if it did not. */
export async function runProgram({ scratch, log }: JobContext, command: string[], env: Record<string, string> = {}) {
  log(`running ${JSON.stringify(command)}`);
  const inherited = Object.entries(process.env).filter(([name]) => !WITHHELD.test(name));
  const child = spawn(command[0], command.slice(1), {
    cwd: scratch,
    env: { ...Object.fromEntries(inherited), TMPDIR: scratch, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let lastLine = "";
  const outputs = [child.stdout, child.stderr].map((input) => {
    const lines = createInterface({ input }).on("line", (line) => {
      log(line);
      lastLine = line.trim().slice(0, 300) || lastLine;
    });
    return once(lines, "close");
  });
  const [status, signal] = await once(child, "exit");
  await withDeadline(Promise.all(outputs), LAST_OUTPUT_MS).catch(() => {});
  child.stdout.destroy();
  child.stderr.destroy();
  if (status === 0) return undefined;
  const ending = signal ? `was killed by ${signal}` : `exited with status ${status}`;
  return lastLine ? `${ending}, after: ${lastLine}` : ending;
}
