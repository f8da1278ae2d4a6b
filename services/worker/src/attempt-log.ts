import type { NewLogLine } from "@crowdfarm/farm";

const MOST_LINES = 10_000;

/** An attempt's log lines, held until they are stored. */
export class AttemptLog {
  readonly #store: (lines: NewLogLine[]) => Promise<void>;
  #unsent: NewLogLine[] = [];
  #count = 0;

  constructor(store: (lines: NewLogLine[]) => Promise<void>) {
    this.#store = store;
  }

  add(line: string): void {
    if (this.#count > MOST_LINES) return;
    const text = this.#count === MOST_LINES ? `The log was cut after ${MOST_LINES} lines.` : line;
    this.#unsent.push({ number: ++this.#count, time: new Date(), text });
  }

  /** Lines that it fails to store are kept for the next time. */
  async flush(): Promise<void> {
    const lines = [...this.#unsent];
    if (lines.length === 0) return;
    await this.#store(lines);
    this.#unsent = this.#unsent.filter(({ number }) => number > lines[lines.length - 1].number);
  }
}
