import type { CrowdFrame } from "@crowdfarm/crowd";
import type { Performer } from "./performer.ts";
import { timeWithin } from "./stack.ts";

/** Where each field of an agent's record is. Its clip is -1 for the solver's own. */
const [UNTIL, SINCE, TIME, RATE, DURATION, LOOPS, CLIP, SLOT, RECORD] = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/**
 * On most frames most agents only play on in one clip. That is kept here, side by side, since it takes far longer to
 * visit a performer's scattered objects. A performer catches up when it is next advanced.
 */
export class Coasting {
  readonly #records: Float64Array;

  constructor(count: number) {
    this.#records = new Float64Array(RECORD * count).fill(Number.NEGATIVE_INFINITY);
  }

  isCoasting(agent: number, now: number): boolean {
    return now < this.#records[RECORD * agent + UNTIL];
  }

  stop(agent: number): void {
    this.#records[RECORD * agent + UNTIL] = Number.NEGATIVE_INFINITY;
  }

  /** For a performer that has just advanced. A gait must keep in step on every frame, so it never coasts. */
  offer(agent: number, { stack, dueAt }: Performer, now: number): void {
    const { clip, time, rate, loops, slot } = stack.top;
    if (stack.entries.length > 1 || clip?.gait) return;
    const records = this.#records;
    const at = RECORD * agent;
    records[at + UNTIL] = dueAt;
    records[at + SINCE] = now;
    records[at + TIME] = time;
    records[at + RATE] = rate;
    records[at + DURATION] = clip?.clip.duration ?? 0;
    records[at + LOOPS] = Number(loops);
    records[at + CLIP] = clip?.index ?? -1;
    records[at + SLOT] = slot;
  }

  /** Into a stack whose slots begin at `first`. Returns the weight that is left to the solver's own clips. */
  write(agent: number, now: number, { clips, times, weights }: CrowdFrame, first: number): number {
    const records = this.#records;
    const at = RECORD * agent;
    if (records[at + CLIP] < 0) return 1;
    const entry = first + records[at + SLOT];
    const time = records[at + TIME] + records[at + RATE] * (now - records[at + SINCE]);
    clips[entry] = records[at + CLIP];
    times[entry] = timeWithin(records[at + DURATION], time, records[at + LOOPS] === 1);
    weights[entry] = 1;
    return 0;
  }
}
