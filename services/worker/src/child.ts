import { type ChildProcess, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { END_OF_JOB, LOG_FD, OVER_CAP } from "./log-pipe.ts";
import { machineMemoryMb } from "./machine.ts";
import type { Outcome, Reply, Request, Setup, Task } from "./messages.ts";
import { beNice } from "./nice.ts";

export interface ChildOptions extends Setup {
  /** The path of a module that calls `serveJobs`. */
  stageEntry: string;
  /** Node's own options for a stage process. */
  execArgv?: string[];
  /** As the `nice` command takes it. */
  nice?: number;
}

const HAS_PROCESS_GROUPS = process.platform !== "win32";

/** A heap that starts small spends its first jobs in collections, as it grows to what any stage needs. */
const HEAP_FLAGS = ["--expose-gc", "--min-semi-space-size=16", "--initial-old-space-size=96"];

/** A stage has no use for the farm's own secrets. */
const WITHHELD = ["CROWDFARM_DATABASE_URL", "CROWDFARM_REDIS_URL", "CROWDFARM_ADMIN_TOKEN", "CROWDFARM_TOKEN"];

interface Running {
  task: Task;
  log(line: string): void;
  resolve(outcome: Outcome): void;
  outcome?: Outcome;
  logHasEnded?: boolean;
}

/** The worker's handle on one stage process, which runs one job at a time. */
export class Child {
  readonly closed: Promise<void>;
  isAlive = true;
  /** As of the end of its last job. */
  residentMb = 0;
  readonly #process: ChildProcess;
  #running?: Running;

  constructor({ stageEntry, execArgv = [], nice = 0, storageUrl, cache, settings }: ChildOptions) {
    const scratch = path.resolve(tmpdir(), `crowdfarm-job-${randomUUID()}`);
    const child = fork(stageEntry, [String(process.pid), scratch], {
      // Node's own limit is lower than a job's cap may be.
      execArgv: [`--max-old-space-size=${machineMemoryMb()}`, ...HEAP_FLAGS, ...execArgv],
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !WITHHELD.includes(name))),
      stdio: ["ignore", "pipe", "pipe", "ipc", "pipe"],
      // In a group of its own, it misses the terminal's Ctrl-C, and can be killed with all that it starts.
      detached: HAS_PROCESS_GROUPS,
    });
    this.#process = child;
    if (child.pid !== undefined) beNice(child.pid, nice);
    for (const fd of [1, 2, LOG_FD]) {
      const input = child.stdio?.[fd] as Readable | undefined;
      if (input) createInterface({ input }).on("line", (line) => this.#hear(line));
    }
    child.on("message", (reply: Reply) => {
      this.residentMb = reply.residentMb;
      this.#advance({ outcome: reply.outcome });
    });
    child.once("exit", () => this.kill());
    this.closed = new Promise<string>((resolve) => {
      child.on("error", (error) => resolve(`The stage process could not start: ${error.message}`));
      child.once("close", (code, signal) => resolve(describeExit(code, signal)));
    }).then(async (error) => {
      this.isAlive = false;
      await rm(scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
      this.#advance({ outcome: this.#running?.outcome ?? { fault: "machine", error }, logHasEnded: true });
    });
    this.#send({ storageUrl, cache, settings });
  }

  /** Never rejects: a crash is an outcome too. */
  run(task: Task, log: (line: string) => void): Promise<Outcome> {
    return new Promise((resolve) => {
      this.#running = { task, log, resolve };
      this.#send(task);
    });
  }

  kill(): void {
    const { pid } = this.#process;
    if (!this.isAlive || pid === undefined) return;
    this.isAlive = false;
    try {
      process.kill(HAS_PROCESS_GROUPS ? -pid : pid, "SIGKILL");
    } catch {
      // It has gone already.
    }
  }

  #send(request: Request): void {
    // A send fails only when the process has died, which its closing reports.
    if (this.#process.connected) this.#process.send(request, () => {});
  }

  #hear(line: string): void {
    if (!this.#running) return;
    // The watchdog may break into a line of the stage's.
    const [text, usage] = line.split(OVER_CAP);
    if (usage !== undefined) this.#running.outcome ??= overrun(this.#running.task, usage);
    else if (text === END_OF_JOB) this.#advance({ logHasEnded: true });
    else this.#running.log(text);
  }

  #advance(news: Partial<Running>): void {
    if (!this.#running) return;
    const { outcome, logHasEnded, resolve } = Object.assign(this.#running, news);
    if (!outcome || !logHasEnded) return;
    this.#running = undefined;
    resolve(outcome);
  }
}

function overrun({ stage, memoryCapMb }: Task, figures: string): Outcome {
  const [peakMemoryMb, cpuMs] = figures.split(" ").map((figure) => Number.parseInt(figure, 10) || 0);
  const advice = `To allow more, set farm.stages.${stage}.memoryMb in the spec.`;
  return {
    fault: "memory",
    usage: { peakMemoryMb, cpuMs },
    error: `It passed its memory cap of ${memoryCapMb} MB, and was stopped at ${peakMemoryMb} MB. ${advice}`,
  };
}

function describeExit(code: number | null, signal: NodeJS.Signals | null): string {
  if (signal === null) return `The stage process exited with status ${code}. See the job's log.`;
  const hint = signal === "SIGKILL" || signal === "SIGABRT" ? " It may have run out of memory." : "";
  return `The stage process was killed by ${signal}.${hint} See the job's log.`;
}
