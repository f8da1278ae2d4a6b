import { spawn } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { BUILT_CLI } from "../../scripts/servers/services.ts";

const running = new Set();
const folders = [];

/** Ends the commands of a test file, and removes its folders. */
export async function tidyUp() {
  await Promise.all([...running].map((command) => command.stop("SIGKILL")));
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** An empty folder that is removed after the test file. */
export function scratchFolder() {
  const folder = mkdtempSync(path.join(tmpdir(), "crowdfarm-test-"));
  // Under root, PostgreSQL runs as another user.
  chmodSync(folder, 0o755);
  folders.push(folder);
  return folder;
}

/**
 * Starts the built command. It sees none of the developer's own CROWDFARM_ settings, and has a new home unless `home`
 * names one. Making a home's database takes seconds, so share one where a test allows it.
 */
export function startCli(args, { home = scratchFolder(), env = {}, cwd = undefined, program = BUILT_CLI } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("CROWDFARM_"));
  const child = spawn(process.execPath, [program, ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), CROWDFARM_HOME: home, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  const ended = new Promise((resolve) => {
    child.on("close", (status) => {
      running.delete(command);
      resolve({ status, ...output });
    });
  });
  const command = {
    pid: child.pid,
    output,
    /** Resolves to `{ status, stdout, stderr }`. */
    ended,
    /** Resolves to the match once standard error holds the pattern, and rejects if the command ends without it. */
    says: (pattern) =>
      new Promise((resolve, reject) => {
        const look = () => pattern.test(output.stderr) && resolve(output.stderr.match(pattern));
        child.stderr.on("data", look);
        look();
        void ended.then(() => reject(new Error(`crowdfarm ${args[0]} ended without ${pattern}:\n${output.stderr}`)));
      }),
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return ended;
    },
  };
  running.add(command);
  return command;
}

/** Runs the built command to its end: `{ status, stdout, stderr }`. */
export function cli(args, options) {
  return startCli(args, options).ended;
}

/** Runs a command that should succeed, with `--json`, and gives the document that it prints. */
export async function cliJson(args, options) {
  const { status, stdout, stderr } = await cli([...args, "--json"], options);
  if (status !== 0) throw new Error(`crowdfarm ${args.join(" ")} ended with status ${status}:\n${stderr}`);
  return JSON.parse(stdout);
}

/** Starts `serve` or `api` on a free port, and resolves once it listens, with its `url`. */
export async function startService(args, options) {
  const command = startCli([...args, "--port", "0"], options);
  const [, url] = await command.says(/Listening on (http:\/\/[\w.:[\]-]+)/);
  return { ...command, url };
}
