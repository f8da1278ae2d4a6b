import { PassThrough } from "node:stream";
import { type Caller, maySee } from "@crowdfarm/production";
import type { Change } from "./changes.ts";

export interface Interest {
  caller: Caller;
  show?: string;
  /** Its jobs are sent too. */
  run?: { id: string; show: string };
  /** Its summary is sent too. */
  batch?: string;
}

/** Once twice this waits for a client, nothing more is written until it has caught up. */
const BUFFER_BYTES = 128 * 2 ** 10;

/** One client's stream of server-sent events. */
export class Subscriber {
  readonly body = new PassThrough({ highWaterMark: BUFFER_BYTES });
  readonly interest: Interest;
  /** It has been sent every change before this. That is each event's id, so resuming from any of them loses nothing. */
  since: Date;
  /** What it has been sent that the next read will find again. */
  readonly #sent = new Map<string, Change>();
  #hasNews = false;
  #summary?: string;

  constructor(interest: Interest, since: Date) {
    this.interest = interest;
    this.since = since;
    this.#write("retry: 1000");
  }

  get isOpen(): boolean {
    return this.body.writable;
  }

  get isBehind(): boolean {
    return this.body.writableNeedDrain;
  }

  /** Resolves once it can take more, or has closed. */
  drained(): Promise<void> {
    if (!this.isBehind) return Promise.resolve();
    return new Promise((resolve) => {
      const done = () => {
        this.body.off("drain", done).off("close", done);
        resolve();
      };
      this.body.on("drain", done).on("close", done);
    });
  }

  /** `asOf` is the watermark of the read that found the change. */
  offer(change: Change, asOf: Date): void {
    if (!this.#wants(change) || this.#sent.get(change.key)?.data === change.data) return;
    if (change.updatedAt >= asOf) this.#sent.set(change.key, change);
    this.#hasNews = true;
    this.#write(`event: ${change.event}\ndata: ${change.data}`);
  }

  /** At the start, and after any of its runs has changed. */
  get wantsSummary(): boolean {
    return this.interest.batch !== undefined && (this.#hasNews || this.#summary === undefined);
  }

  offerSummary(data: string): void {
    if (data !== this.#summary) this.#write(`event: batch\ndata: ${data}`);
    this.#summary = data;
  }

  /** Call it once every change of a read has been offered. */
  advance(asOf: Date): void {
    this.since = asOf;
    for (const [key, { updatedAt }] of this.#sent) if (updatedAt < asOf) this.#sent.delete(key);
    if (this.#hasNews) this.keepAlive();
    this.#hasNews = false;
  }

  /** Also gives the client the newest id. */
  keepAlive(): void {
    if (!this.isBehind) this.#write(":");
  }

  close(): void {
    // A client that does not read would never get to the end.
    if (this.isBehind) this.body.destroy();
    else this.body.end();
  }

  #wants({ event, show, runId, batch, updatedAt }: Change): boolean {
    const { caller, run, show: wanted = show } = this.interest;
    if (!maySee(caller, show) || show !== wanted || updatedAt < this.since) return false;
    if (this.interest.batch !== undefined && event === "run" && batch !== this.interest.batch) return false;
    return run ? runId === run.id : event === "run";
  }

  #write(fields: string): void {
    if (this.isOpen) this.body.write(`${fields}\nid: ${this.since.toISOString()}\n\n`);
  }
}
