import type { Performance } from "@crowdfarm/motion";

/** About 100 MB, and eight minutes of motion. */
const MOST_STANCES = 30_000;

let latest = new Map<string, Performance>();

/**
 * A performance does not depend on who plays it, and is most of the work of retargeting. So a process keeps those of
 * the last character that it prepared, since the next one of a cast needs the same. This changes no result.
 */
export class Performances {
  readonly #earlier = latest;
  readonly #own = new Map<string, Performance>();
  #stances = 0;

  /** `key` must hold all that `perform` depends on. */
  get(key: string, perform: () => Performance): Performance {
    latest = this.#own;
    const performance = this.#earlier.get(key) ?? perform();
    this.#stances += performance.stances.length;
    if (this.#stances <= MOST_STANCES) this.#own.set(key, performance);
    return performance;
  }
}
