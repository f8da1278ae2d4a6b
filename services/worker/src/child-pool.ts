import { Child, type ChildOptions } from "./child.ts";
import type { Outcome, Task } from "./messages.ts";

export interface PoolOptions extends ChildOptions {
  /** A process that is larger than this after a job is replaced, since heaps seldom shrink. */
  recycleAboveMb?: number;
}

const RECYCLE_ABOVE_MB = 512;

/** Stage processes, started when first needed and then kept, so that code is loaded and optimised once. */
export class ChildPool {
  readonly #options: PoolOptions;
  readonly #all = new Set<Child>();
  readonly #idle: Child[] = [];

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  /** Aborting kills the process, whatever it is doing. */
  async run(task: Task, log: (line: string) => void, signal: AbortSignal): Promise<Outcome> {
    const child = this.#take(task);
    const kill = () => child.kill();
    signal.addEventListener("abort", kill);
    const running = child.run(task, log);
    if (signal.aborted) kill();
    const outcome = await running;
    signal.removeEventListener("abort", kill);

    // A stage that threw may have left work going on, or a WebAssembly heap in ruins.
    const isSound = "outputs" in outcome && child.residentMb <= (this.#options.recycleAboveMb ?? RECYCLE_ABOVE_MB);
    if (isSound) this.#idle.push(child);
    else kill();
    return outcome;
  }

  async close(): Promise<void> {
    for (const child of this.#all) child.kill();
    await Promise.all([...this.#all].map((child) => child.closed));
  }

  #take({ memoryCapMb }: Task): Child {
    for (let child = this.#idle.pop(); child; child = this.#idle.pop()) {
      // What earlier jobs left in it counts against this one's cap.
      if (child.isAlive && child.residentMb <= (memoryCapMb ?? Number.POSITIVE_INFINITY) / 3) return child;
      child.kill();
    }
    const child = new Child(this.#options);
    this.#all.add(child);
    void child.closed.then(() => this.#all.delete(child));
    return child;
  }
}
