import type { Logger } from "pino";

const RECHECK_MS = 30_000;

export const WRONG_STORAGE =
  "This worker's storage lacks the mark that the API writes: it is another place, or is not mounted, or no API has run yet.";

/**
 * A worker that sees another place than the farm's storage would commit results that nobody else can read, and take
 * every input for lost. So it works only while it finds the farm's mark there.
 */
export class StorageWatch {
  /** Undefined until storage has first answered. */
  #isMarked: boolean | undefined;
  #checkedAt = 0;

  constructor(
    private readonly isMarked: () => Promise<boolean>,
    private readonly log: Logger,
  ) {}

  get isRight(): boolean {
    return this.#isMarked === true;
  }

  /** False in an outage too, which otherwise changes nothing. */
  async check(): Promise<boolean> {
    const isMarked = await this.isMarked().catch(() => undefined);
    if (isMarked === undefined) return false;
    if (!isMarked && this.#isMarked !== false) this.log.warn({ reason: WRONG_STORAGE }, "taking no jobs");
    if (isMarked && this.#isMarked === false) this.log.info("found the storage's mark");
    this.#isMarked = isMarked;
    this.#checkedAt = Date.now();
    return isMarked;
  }

  async checkIfDue(): Promise<void> {
    if (!this.isRight || Date.now() - this.#checkedAt > RECHECK_MS) await this.check();
  }
}
