import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import os from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@crowdfarm/common";
import type { Claim, Farm, StageVersion, WorkerProcess } from "@crowdfarm/farm";
import type { Logger } from "pino";
import { ChildPool, type PoolOptions } from "./child-pool.ts";
import { Intake } from "./intake.ts";
import { Leases } from "./leases.ts";
import { machineMemoryMb } from "./machine.ts";
import { repeat } from "./repeat.ts";
import { runAttempt } from "./run-attempt.ts";
import { StorageWatch } from "./storage-watch.ts";

export interface WorkerOptions extends PoolOptions {
  farm: Farm;
  log: Logger;
  versions: readonly StageVersion[];
  release: string;
  /** How many jobs may run at once. */
  slots: number;
  /** What its running jobs may ask for between them. By default, all that the machine or container has. */
  memoryMb?: number;
  /** For a worker that is the only one: it tries a job that asks for more than its memory too. */
  takesAnySize?: boolean;
  tags?: readonly string[];
  /** By default, its machine's. */
  name?: string;
  /** For storage that a machine may have set up wrongly. */
  storageIsMarked?: () => Promise<boolean>;
}

export interface Worker {
  name: string;
  processId: string;
  /** Takes no more jobs. Those that do not finish within `graceMs` are handed back. Call it again to hurry it. */
  stop(options?: { graceMs?: number }): Promise<void>;
}

const FIRST_CHECK_MS = 3000;

/** Resolves once the farm knows of the worker. */
export async function startWorker(options: WorkerOptions): Promise<Worker> {
  const { farm, versions, release, slots, memoryMb = machineMemoryMb(), takesAnySize = false, tags = [] } = options;
  const { name = os.hostname() } = options;
  const self: WorkerProcess = { id: randomUUID(), name, slots, memoryMb, takesAnySize, tags, versions, release };
  const log = options.log.child({ worker: name });
  const pool = new ChildPool(options);
  const leases = new Leases(farm);
  const storage = new StorageWatch(options.storageIsMarked ?? (async () => true), log);
  const abandoning = new AbortController();
  setMaxListeners(0, abandoning.signal);
  let stopped: Promise<void> | undefined;
  let wasDrained = false;

  const run = (claim: Claim): Promise<boolean> =>
    runAttempt(claim, { farm, intake, leases, pool, storage, log, abandon: abandoning.signal }).catch((error) => {
      log.warn({ jobId: claim.jobId, reason: messageOf(error).trim() }, "job left to the reconciler");
      return true;
    });
  const intake = new Intake(farm, self, run, () => !wasDrained && storage.isRight, log);

  async function beat(): Promise<void> {
    // With no slots, it is not a worker that a retry waits for.
    const reason = await farm.heartbeat(stopped || !storage.isRight || intake.isResting ? { ...self, slots: 0 } : self);
    const isDrained = reason !== undefined;
    if (isDrained !== wasDrained) log.warn({ reason }, isDrained ? "drained: taking no jobs" : "taking jobs again");
    wasDrained = isDrained;
  }

  // Storage that is silent must not keep the worker from starting.
  await Promise.race([storage.check(), sleep(FIRST_CHECK_MS, undefined, { ref: false })]);
  await beat();
  const stopWatching = repeat(farm.timing.lookMs, () => storage.checkIfDue());
  const stopBeating = repeat(farm.timing.heartbeatMs, beat);
  const stopRenewing = repeat(farm.timing.renewMs, () => leases.renew());
  const stopLooking = repeat(farm.timing.lookMs, () => intake.look());
  const consumer = farm.queue.consume(tags, (ticket) => intake.lookWhenFree(ticket));
  log.info({ slots, memoryMb, tags }, "worker started");
  void intake.look();

  async function windDown(): Promise<void> {
    await Promise.all([consumer.stop(), stopLooking(), intake.close()]);
    void stopWatching();
    void stopRenewing();
    await Promise.all([pool.close(), stopBeating()]);
    // Without it, the worker is shown as offline after a lease.
    await farm.signOff(self).catch(() => {});
    log.info("worker stopped");
  }

  return {
    name,
    processId: self.id,
    async stop({ graceMs = 0 } = {}) {
      const deadline = setTimeout(() => abandoning.abort(), graceMs);
      stopped ??= windDown();
      await stopped.finally(() => clearTimeout(deadline));
    },
  };
}
