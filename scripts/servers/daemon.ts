import { type SpawnOptions, spawn } from "node:child_process";
import { randomBytes, randomInt } from "node:crypto";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const LOOPBACK = "127.0.0.1";

const START_LIMIT_MS = 90_000;

export interface Daemon {
  name: string;
  pid?: number;
  logFile: string;
  exited: Promise<void>;
  signal(signal: NodeJS.Signals): void;
  /** By its usual signal, unless another is named. */
  stop(signal?: NodeJS.Signals): Promise<void>;
}

interface DaemonOptions extends Pick<SpawnOptions, "env" | "cwd" | "uid" | "gid"> {
  name: string;
  /** Its output is added to `<name>.log` here. */
  directory: string;
  command: string[];
  stopSignal?: NodeJS.Signals;
  /** It is killed if it takes longer than this to stop. */
  stopLimitMs?: number;
  /** Tried until it resolves. */
  probe?: () => Promise<unknown>;
}

/** Starts a server, and waits until it answers. */
export async function startDaemon(options: DaemonOptions): Promise<Daemon> {
  const {
    name,
    directory,
    command,
    stopSignal = "SIGTERM",
    stopLimitMs = 30_000,
    probe = async () => {},
    ...spawnOptions
  } = options;
  const logFile = path.join(directory, `${name}.log`);
  const log = openSync(logFile, "a", 0o600);
  // Detached, so that a Ctrl-C reaches only this process, which stops the servers in order.
  const child = spawn(command[0], command.slice(1), { ...spawnOptions, detached: true, stdio: ["ignore", log, log] });
  closeSync(log);

  let ending: string | undefined;
  const signal = (name: NodeJS.Signals) => void child.kill(name);
  const onExit = () => signal(stopSignal);
  process.setMaxListeners(0).once("exit", onExit);
  const exited = new Promise<string>((resolve) => {
    child.once("error", (error) => resolve(error.message));
    child.once("exit", (code, killedBy) => resolve(`it ended with ${killedBy ?? `status ${code}`}`));
  }).then((how) => {
    ending = how;
    process.off("exit", onExit);
  });

  async function stop(how = stopSignal): Promise<void> {
    const limit = setTimeout(() => signal("SIGKILL"), stopLimitMs);
    signal(how);
    await exited;
    clearTimeout(limit);
  }

  const deadline = Date.now() + START_LIMIT_MS;
  for (;;) {
    try {
      await probe();
      return { name, pid: child.pid, logFile, exited, signal, stop };
    } catch (error) {
      if (ending === undefined && Date.now() < deadline) await sleep(50);
      else {
        const reason = ending ?? String(error);
        await stop();
        throw new Error(`${name} did not start: ${reason}. The end of ${logFile}:\n${endOfLog(logFile)}`);
      }
    }
  }
}

export function endOfLog(logFile: string): string {
  return readFileSync(logFile, "utf8").trimEnd().split("\n").slice(-15).join("\n");
}

const handedOut = new Set<number>();

/** From below the range that the system gives to outgoing connections, which could take it before the server binds. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(15_000, 32_000);
    if (handedOut.has(port) || !(await isFree(port))) continue;
    handedOut.add(port);
    return port;
  }
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once("error", () => resolve(false));
    server.listen(port, LOOPBACK, () => server.close(() => resolve(true)));
  });
}

/** Generated once, and kept in the directory for its owner's eyes only. */
export function secret(directory: string, name: string): string {
  const file = path.join(directory, name);
  mkdirSync(directory, { recursive: true });
  if (!existsSync(file)) writeFileSync(file, randomBytes(24).toString("hex"), { mode: 0o600 });
  return readFileSync(file, "utf8");
}
