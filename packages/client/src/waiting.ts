import type { Run } from "@crowdfarm/spec/api";
import { sleep } from "./sleep.ts";

export interface WaitOptions<Thing> {
  /** Called with each answer, the last included. */
  onProgress?(current: Thing): void;
  /** Stops the waiting, and not the work. `AbortSignal.timeout(ms)` sets a deadline. */
  signal?: AbortSignal;
}

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 1000;

const LIVE: Run["state"][] = ["queued", "running", "paused"];

export async function untilEnded<Thing extends Pick<Run, "state">>(
  read: () => Promise<Thing>,
  { onProgress, signal }: WaitOptions<Thing> = {},
): Promise<Thing> {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const current = await read();
    onProgress?.(current);
    if (!LIVE.includes(current.state)) return current;
    await sleep(pause, signal);
  }
}
