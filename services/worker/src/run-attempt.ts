import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@crowdfarm/common";
import type { Farm, Offer } from "@crowdfarm/farm";
import type { Logger } from "pino";
import { AttemptLog } from "./attempt-log.ts";
import type { ChildPool } from "./child-pool.ts";
import type { Outcome } from "./messages.ts";

const MOST_REFUSALS = 10;

export interface AttemptContext {
  farm: Farm;
  pool: ChildPool;
  worker: string;
  log: Logger;
  /** The worker is stopping and can wait no longer. */
  abandon: AbortSignal;
}

/** Claims a job, runs it while renewing its lease, and reports how it ended. */
export async function runAttempt(offer: Offer, context: AttemptContext): Promise<void> {
  const { farm, pool, worker, abandon } = context;
  const { show, jobId, attempt, stage, params } = offer;
  const claimant = { worker, claimId: randomUUID() };
  const claim = await persist(() => farm.claim(offer, claimant), context);
  if (!claim) return;
  const log = context.log.child({ show, runIds: claim.runIds, jobId, attempt, stage });
  log.info("job started");

  const lines = new AttemptLog((batch) => farm.appendLog(offer, batch));
  const stop = new AbortController();
  const onAbandon = () => stop.abort();
  abandon.addEventListener("abort", onAbandon);
  if (abandon.aborted) stop.abort();
  const stopRenewing = repeat(farm.timing.renewMs, async () => {
    if (await farm.renewLease(offer)) await lines.flush();
    else stop.abort();
  });

  try {
    const ended = await pool.run({ stage, params, inputs: claim.inputs }, (line) => lines.add(line), stop.signal);
    const wasStopped = stop.signal.aborted && !("outputs" in ended);
    const outcome: Outcome = wasStopped ? { fault: "outage", error: "Its worker was stopped." } : ended;
    const counted = await persist(
      async () => {
        await lines.flush();
        return report(farm, offer, outcome);
      },
      { ...context, log },
    );
    if (!counted) log.info("job stopped: it is no longer wanted from this worker");
    else if ("outputs" in outcome) log.info(outcome.usage, "job succeeded");
    else log.warn({ reason: outcome.error }, outcome.fault === "outage" ? "job handed back" : "job failed");
  } finally {
    stopRenewing();
    abandon.removeEventListener("abort", onAbandon);
  }
}

function report(farm: Farm, offer: Offer, outcome: Outcome): Promise<boolean> {
  if ("outputs" in outcome) return farm.finish(offer, outcome.outputs, outcome.usage);
  const { fault, error, usage } = outcome;
  return fault === "outage" ? farm.handBack(offer, error) : farm.fail(offer, { fault, error, usage });
}

/**
 * Tries for as long as the database is away, so that an outage throws no work away. A call that keeps failing while
 * the database answers is given up, and the lease left to run out: it would otherwise hold its job and slot for ever.
 */
async function persist<T>(call: () => Promise<T>, { farm, log, abandon }: AttemptContext): Promise<T> {
  let refusals = 0;
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (abandon.aborted) throw error;
      if (tries === 1) log.warn({ reason: messageOf(error).trim() }, "cannot reach the database; still trying");
      if ((await farm.isReachable()) && ++refusals >= MOST_REFUSALS) throw error;
      await sleep(farm.timing.renewMs, undefined, { signal: abandon }).catch(() => {});
    }
  }
}

/** Runs `beat` on a timer, never two at once. One that fails is made up for by the next. Returns how to stop. */
function repeat(intervalMs: number, beat: () => Promise<void>): () => void {
  let isBusy = false;
  const timer = setInterval(async () => {
    if (isBusy) return;
    isBusy = true;
    await beat().catch(() => {});
    isBusy = false;
  }, intervalMs);
  return () => clearInterval(timer);
}
