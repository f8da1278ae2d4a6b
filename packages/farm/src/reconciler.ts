// Takes jobs from the workers that have gone silent. Any number of reconcilers may run at once.

import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@crowdfarm/common";
import type { Logger } from "pino";
import type { Timing } from "./timing.ts";
import type { AttemptId } from "./transitions/end-attempt.ts";

export interface Reconciler {
  stop(): Promise<void>;
}

export function startReconciler(
  findOverdue: () => Promise<AttemptId[]>,
  expire: (id: AttemptId) => Promise<boolean>,
  timing: Timing,
  log: Logger,
): Reconciler {
  const stopping = new AbortController();
  // While the database is away, or this machine asleep, no worker can renew. So silence is held against a worker
  // only once the database has been seen to answer, without a break, for a whole lease.
  let answeringSince = 0;
  let lastAnswer = Number.NEGATIVE_INFINITY;
  let isFailing = false;

  async function reconcile(): Promise<void> {
    const overdue = await findOverdue();
    const now = Date.now();
    if (isFailing || now - lastAnswer > timing.reconcileMs + timing.leaseMs / 2) answeringSince = now;
    lastAnswer = now;
    if (now - answeringSince < timing.leaseMs) return;
    for (const attempt of overdue) {
      if (await expire(attempt)) log.warn(attempt, "lease expired");
    }
  }

  async function loop(): Promise<void> {
    while (!stopping.signal.aborted) {
      try {
        await reconcile();
        if (isFailing) log.info("the database is back");
        isFailing = false;
      } catch (error) {
        if (!isFailing) log.warn({ reason: messageOf(error).trim() }, "cannot reach the database; still trying");
        isFailing = true;
      }
      await sleep(timing.reconcileMs, undefined, { signal: stopping.signal }).catch(() => {});
    }
  }

  const stopped = loop();
  return {
    stop() {
      stopping.abort();
      return stopped;
    },
  };
}
