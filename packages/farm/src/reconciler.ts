// Repairs what a lost ticket or a dead worker leaves behind. Tickets sent after a commit only do sooner what this
// would do anyway. Any number of reconcilers may run at once.

import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@crowdfarm/common";
import type { Database } from "@crowdfarm/database";
import type { Logger } from "pino";
import type { Ticket } from "./queue/queue.ts";
import type { Timing } from "./timing.ts";
import { expireLeases } from "./transitions/expire-leases.ts";
import { DUE, issueTickets } from "./transitions/issue-tickets.ts";

export interface Reconciler {
  stop(): Promise<void>;
}

export function startReconciler(
  db: Database,
  enqueue: (tickets: Ticket[]) => void,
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
    enqueue(await issueTickets(db, DUE, timing.requeueMs));
    const now = Date.now();
    if (isFailing || now - lastAnswer > timing.reconcileMs + timing.leaseMs / 2) answeringSince = now;
    lastAnswer = now;
    if (now - answeringSince < timing.leaseMs) return;
    const expired = await expireLeases(db);
    for (const attempt of expired) log.warn(attempt, "lease expired");
    if (expired.length > 0) enqueue(await issueTickets(db, DUE, timing.requeueMs));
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
