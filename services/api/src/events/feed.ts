// Events are read from the runs and jobs themselves, so they cost the farm's transitions nothing, and any API process
// can take up a stream that another began.
//
// A subscriber is either in step, and served by the one poll that all such share, or catching up: reading by itself, no
// faster than its client. It catches up when it resumes and whenever it falls behind, so nothing piles up for it.

import { LIMITS, messageOf, theLimit } from "@crowdfarm/common";
import { watermark } from "@crowdfarm/farm";
import { type Caller, getBatchSummary, revokedAmong, type Studio } from "@crowdfarm/production";
import { batchSummarySchema } from "@crowdfarm/spec/api";
import type { FastifyBaseLogger } from "fastify";
import { HttpError } from "../problems.ts";
import { readChanges } from "./changes.ts";
import { type Interest, Subscriber } from "./subscriber.ts";

const POLL_MS = 500;
const KEEP_ALIVE_MS = 15_000;

/** The shared poll reads every show, and each subscriber takes what it may see. */
const EVERYONE: Caller = { user: "", role: "read", shows: null };

export class Feed {
  readonly #studio: Studio;
  readonly #log: FastifyBaseLogger;
  readonly #all = new Set<Subscriber>();
  readonly #inStep = new Set<Subscriber>();
  readonly #timers: NodeJS.Timeout[];
  #isPolling = false;

  constructor(studio: Studio, log: FastifyBaseLogger) {
    this.#studio = studio;
    this.#log = log;
    this.#timers = [
      setInterval(() => void this.#tick(), POLL_MS).unref(),
      setInterval(() => this.#keepAlive(), KEEP_ALIVE_MS).unref(),
    ];
  }

  /** Without `since`, from now on. */
  async subscribe(interest: Interest, since?: Date): Promise<Subscriber> {
    const from = since ?? (await watermark(this.#studio.db));
    if (this.#all.size >= LIMITS.eventStreams) {
      const limit = theLimit("eventStreams", "open event streams");
      throw new HttpError(429, `The service is at ${limit}. Close one, or poll with changedSince.`);
    }
    const subscriber = new Subscriber(interest, from);
    this.#all.add(subscriber);
    subscriber.body.once("close", () => this.#drop(subscriber));
    if (since) void this.#catchUp(subscriber);
    else this.#inStep.add(subscriber);
    return subscriber;
  }

  close(): void {
    for (const timer of this.#timers) clearInterval(timer);
    for (const subscriber of this.#all) this.#drop(subscriber);
  }

  #drop(subscriber: Subscriber): void {
    this.#all.delete(subscriber);
    this.#inStep.delete(subscriber);
    subscriber.close();
  }

  #keepAlive(): void {
    for (const subscriber of this.#all) subscriber.keepAlive();
  }

  async #tick(): Promise<void> {
    if (this.#isPolling || this.#all.size === 0) return;
    this.#isPolling = true;
    try {
      await this.#dropRevoked([...this.#all]);
      await this.#poll(new Set(this.#inStep));
    } catch (error) {
      // Nobody has advanced, so the next poll finds what this one missed.
      this.#log.debug({ reason: messageOf(error) }, "Cannot read events");
    } finally {
      this.#isPolling = false;
    }
  }

  async #poll(served: Set<Subscriber>): Promise<void> {
    if (served.size === 0) return;
    const since = new Date(Math.min(...[...served].map((subscriber) => subscriber.since.getTime())));
    const followed = [...served].flatMap(({ interest }) => interest.run ?? []);
    const asOf = await watermark(this.#studio.db);
    for await (const changes of readChanges(this.#studio, EVERYONE, { since, followed })) {
      await this.#dropRevoked([...served]);
      for (const subscriber of served) {
        for (const change of changes) if (!subscriber.isBehind) subscriber.offer(change, asOf);
        if (!subscriber.isBehind) continue;
        served.delete(subscriber);
        this.#inStep.delete(subscriber);
        void this.#catchUp(subscriber);
      }
    }
    for (const subscriber of served) await this.#advance(subscriber, asOf);
  }

  async #advance(subscriber: Subscriber, asOf: Date): Promise<void> {
    const { caller, batch } = subscriber.interest;
    if (batch !== undefined && subscriber.wantsSummary) {
      subscriber.offerSummary(
        JSON.stringify(batchSummarySchema.encode(await getBatchSummary(this.#studio, caller, batch))),
      );
    }
    subscriber.advance(asOf);
  }

  async #catchUp(subscriber: Subscriber): Promise<void> {
    const { caller, show, run, batch } = subscriber.interest;
    const scope = { since: subscriber.since, show, batch, run: run?.id, followed: run ? [run] : [] };
    try {
      await subscriber.drained();
      if (!subscriber.isOpen) return;
      const asOf = await watermark(this.#studio.db);
      for await (const changes of readChanges(this.#studio, caller, scope)) {
        await this.#dropRevoked([subscriber]);
        for (const change of changes) {
          subscriber.offer(change, asOf);
          await subscriber.drained();
        }
        if (!subscriber.isOpen) return;
      }
      await this.#advance(subscriber, asOf);
      if (subscriber.isOpen) this.#inStep.add(subscriber);
    } catch (error) {
      // Its client comes back with the last id that it had.
      this.#log.debug({ reason: messageOf(error) }, "Cannot read events");
      this.#drop(subscriber);
    }
  }

  /** Asked between reading changes and sending them, so that none made after a token was revoked reaches it. */
  async #dropRevoked(subscribers: Subscriber[]): Promise<void> {
    const callers = subscribers.map(({ interest }) => interest.caller);
    const revoked = await revokedAmong(this.#studio, callers);
    for (const subscriber of subscribers) if (revoked.has(subscriber.interest.caller)) this.#drop(subscriber);
  }
}
