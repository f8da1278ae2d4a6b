import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@crowdfarm/common";
import type { Claim, Claimant, Farm, Result, Room, Ticket, WorkerProcess } from "@crowdfarm/farm";
import type { Logger } from "pino";

/** In multiples of the first pause. */
const LONGEST_REST = 16;

/** How long a result waits for another claim to be answered, which may be held up by another show's lock. */
const PATIENCE_MS = 20;

/** Keeps a worker's slots filled with the jobs that the scheduler gives it. */
export class Intake {
  readonly #running = new Map<Claim, Promise<void>>();
  /** Called when there may be room again. */
  #waiters: (() => void)[] = [];
  /** There is one claim under way at a time, since each needs to know what room the last has left. */
  #looking?: Promise<void>;
  #mustLookAgain = false;
  /** A claim whose answer never came, and which may have been granted. */
  #unanswered?: Claimant;
  #isClosed = false;
  #rest = { until: 0, length: 0 };

  /** `run` must not reject. It resolves to whether storage answered. */
  constructor(
    private readonly farm: Farm,
    private readonly process: WorkerProcess,
    private readonly run: (claim: Claim) => Promise<boolean>,
    private readonly mayWork: () => boolean,
    private readonly log: Logger,
  ) {}

  /** Claims jobs until the worker is full, or there are none for it. Never rejects. */
  look(): Promise<void> {
    this.#mustLookAgain = true;
    for (const wake of this.#waiters.splice(0)) wake();
    this.#looking ??= Promise.resolve().then(() => this.#lookUntilDone());
    return this.#looking;
  }

  /** Looks as soon as there is room. Until then its ticket stays in hand, so further ones go to other workers. */
  async lookWhenFree({ tag }: Ticket): Promise<void> {
    // Another worker may be idle. Each that is full passes on only one, since it then has its hands full.
    if (!this.#hasRoom()) this.farm.queue.add([{ jobId: randomUUID(), tag }]).catch(() => {});
    while (!this.#isClosed && !this.#hasRoom()) await new Promise<void>((wake) => this.#waiters.push(wake));
    await this.look();
  }

  /** Commits a job's result, and if it can, claims the next job for its slot in the same commit. */
  async finish(claim: Claim, result: Result): Promise<boolean> {
    if (this.#looking) await Promise.race([this.#looking, sleep(PATIENCE_MS)]);
    if (this.#looking || this.#unanswered || !this.#hasRoom(claim)) {
      return this.farm.finish(claim, result.outputs, result.usage);
    }
    const counted = this.#finishAndClaim(claim, result);
    const lookOn = () => this.#lookUntilDone();
    this.#looking = counted.then(lookOn, lookOn);
    return counted;
  }

  /** Takes no more jobs, and resolves when those in hand have ended. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.look();
    await Promise.all(this.#running.values());
  }

  /** After storage has failed it. */
  get isResting(): boolean {
    return Date.now() < this.#rest.until;
  }

  #others(leaving?: Claim): Claim[] {
    return [...this.#running.keys()].filter((claim) => claim !== leaving);
  }

  #room(leaving?: Claim): Room {
    const { id, memoryMb } = this.process;
    const running = this.#others(leaving);
    const usedMb = running.reduce((sum, job) => sum + job.memoryMb, 0);
    return { processId: id, freeMemoryMb: Math.max(0, memoryMb - usedMb), isIdle: running.length === 0 };
  }

  #hasRoom(leaving?: Claim): boolean {
    const running = this.#others(leaving);
    const isHeld = this.#isClosed || !this.mayWork() || this.isResting;
    return !isHeld && running.length < this.process.slots && !running.some(({ runsAlone }) => runsAlone);
  }

  async #lookUntilDone(): Promise<void> {
    try {
      while (this.#mustLookAgain) {
        this.#mustLookAgain = false;
        for (let claim = await this.#claim(); claim; claim = await this.#claim()) this.#start(claim);
      }
    } catch (error) {
      this.log.debug({ reason: messageOf(error).trim() }, "cannot look for a job");
    }
    this.#looking = undefined;
  }

  async #claim(): Promise<Claim | undefined> {
    let claim = this.#unanswered && (await this.farm.findClaim(this.#unanswered));
    if (!claim && this.#hasRoom()) claim = await this.farm.claimNext(this.#newClaimant(), this.#room());
    this.#unanswered = undefined;
    return claim;
  }

  async #finishAndClaim(claim: Claim, result: Result): Promise<boolean> {
    const { counted, next } = await this.farm.finishAndClaim(claim, result, this.#newClaimant(), this.#room(claim));
    this.#unanswered = undefined;
    this.#running.delete(claim);
    if (next) this.#start(next);
    return counted;
  }

  #newClaimant(): Claimant {
    this.#unanswered = { worker: this.process.name, claimId: randomUUID() };
    return this.#unanswered;
  }

  #start(claim: Claim): void {
    const running = this.run(claim).then((storageAnswered) => {
      this.#running.delete(claim);
      if (storageAnswered) this.#rest.length = 0;
      else this.#restLonger();
      void this.look();
    });
    this.#running.set(claim, running);
  }

  /** A worker without storage would otherwise take jobs and hand them back as fast as it could. */
  #restLonger(): void {
    if (this.isResting) return;
    const length = Math.min(this.#rest.length * 2 || 1, LONGEST_REST);
    this.#rest = { length, until: Date.now() + length * this.farm.timing.lookMs };
  }
}
