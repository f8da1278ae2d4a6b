import { setMaxListeners } from "node:events";
import os from "node:os";
import { messageOf } from "@crowdfarm/common";
import type { Farm, Offer, Ticket, VersionOf } from "@crowdfarm/farm";
import type { Logger } from "pino";
import { Capacity } from "./capacity.ts";
import { ChildPool, type PoolOptions } from "./child-pool.ts";
import { runAttempt } from "./run-attempt.ts";

export interface WorkerOptions extends PoolOptions {
  farm: Farm;
  log: Logger;
  versionOf: VersionOf;
  /** How many jobs may run at once. */
  slots: number;
  /** What its running jobs may ask for between them. By default, all that the machine or container has. */
  memoryMb?: number;
  tags?: readonly string[];
  name?: string;
}

export interface Worker {
  name: string;
  /** Takes no more jobs. Those that do not finish within `graceMs` are handed back. Call it again to hurry it. */
  stop(options?: { graceMs?: number }): Promise<void>;
}

export function startWorker(options: WorkerOptions): Worker {
  const { farm, versionOf, slots, memoryMb = machineMemoryMb(), tags = [] } = options;
  const name = options.name ?? `${os.hostname()}/${process.pid}`;
  const log = options.log.child({ worker: name });
  const pool = new ChildPool(options);
  const capacity = new Capacity(slots, memoryMb);
  const inHand = new Set<Promise<void>>();
  const abandoning = new AbortController();
  setMaxListeners(0, abandoning.signal);
  let stopped: Promise<void> | undefined;

  async function take(ticket: Ticket): Promise<void> {
    const offer = stopped ? undefined : await farm.getOffer(ticket);
    if (!offer) return;
    const lack = whatItLacks(offer, versionOf, memoryMb);
    if (lack) {
      log.debug({ jobId: offer.jobId, reason: lack }, "job declined");
      return farm.decline(offer, lack);
    }
    await capacity.use(offer.memoryMb, async () => {
      if (!stopped) await runAttempt(offer, { farm, pool, worker: name, log, abandon: abandoning.signal });
    });
  }

  const consumer = farm.queue.consume({ tags, slots }, (ticket) => {
    const taking = take(ticket)
      .catch((error) =>
        log.warn({ jobId: ticket.jobId, reason: messageOf(error).trim() }, "job left to the reconciler"),
      )
      .finally(() => inHand.delete(taking));
    inHand.add(taking);
    return taking;
  });
  log.info({ slots, memoryMb, tags }, "worker started");

  async function windDown(): Promise<void> {
    await Promise.all([consumer.stop(), ...inHand]);
    await pool.close();
    log.info("worker stopped");
  }

  return {
    name,
    async stop({ graceMs = 0 } = {}) {
      const deadline = setTimeout(() => abandoning.abort(), graceMs);
      stopped ??= windDown();
      await stopped.finally(() => clearTimeout(deadline));
    },
  };
}

/** Checked before the claim, so that a rolling upgrade cannot put old bytes under a new key. */
function whatItLacks(offer: Offer, versionOf: VersionOf, memoryMb: number): string | undefined {
  if (!hasVersion(offer, versionOf)) return `It needs a worker with version ${offer.version} of ${offer.stage}.`;
  if (offer.memoryMb > memoryMb) return `It needs a worker with ${offer.memoryMb} MB of memory.`;
  return undefined;
}

function hasVersion({ stage, params, version }: Offer, versionOf: VersionOf): boolean {
  try {
    return versionOf(stage, params) === version;
  } catch {
    // Another release's parameters may not even have the shape that this one expects.
    return false;
  }
}

function machineMemoryMb(): number {
  return Math.floor(Math.min(os.totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / 2 ** 20);
}
