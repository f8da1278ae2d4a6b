import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@crowdfarm/common";
import type { Claim, Farm } from "@crowdfarm/farm";
import type { Logger } from "pino";
import { AttemptLog } from "./attempt-log.ts";
import type { ChildPool } from "./child-pool.ts";
import type { Intake } from "./intake.ts";
import type { Leases } from "./leases.ts";
import type { Outcome } from "./messages.ts";
import { repeat } from "./repeat.ts";
import { type StorageWatch, WRONG_STORAGE } from "./storage-watch.ts";

const MOST_REFUSALS = 10;

/** Beyond this, a timer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface AttemptContext {
  farm: Farm;
  intake: Intake;
  leases: Leases;
  pool: ChildPool;
  storage: StorageWatch;
  log: Logger;
  /** The worker is stopping and can wait no longer. */
  abandon: AbortSignal;
}

/** Runs a job while renewing its lease, and reports how it ended. Resolves to false if storage was away. */
export async function runAttempt(claim: Claim, context: AttemptContext): Promise<boolean> {
  const { farm, leases, pool, storage, abandon } = context;
  const { show, runIds, jobId, attempt, stage, params, inputs, memoryCapMb, timeoutSeconds } = claim;
  const log = context.log.child({ show, runIds, jobId, attempt, stage });
  log.info("job started");

  const lines = new AttemptLog((batch) => farm.appendLog(claim, batch));
  const stop = new AbortController();
  const handBack = () => stop.abort({ fault: "stopped", error: "Its worker was stopped." } satisfies Outcome);
  const timeOut = () => stop.abort({ fault: "timeout", error: describeTimeout(claim) } satisfies Outcome);
  abandon.addEventListener("abort", handBack);
  if (abandon.aborted) handBack();
  const timer =
    timeoutSeconds === null ? undefined : setTimeout(timeOut, Math.min(timeoutSeconds * 1000, LONGEST_TIMER_MS));
  // Apart, so that a flood of lines cannot hold up a renewal, or a cancel.
  const stopFlushing = repeat(farm.timing.renewMs, () => lines.flush());
  const stopRenewing = leases.hold(claim, handBack);

  try {
    const ended = await pool.run({ stage, params, inputs, memoryCapMb }, (line) => lines.add(line), stop.signal);
    let outcome: Outcome = stop.signal.aborted && !("outputs" in ended) ? stop.signal.reason : ended;
    if ("sha256" in outcome && !(await storage.check())) {
      outcome = { fault: "outage", error: storage.isRight ? "Storage stopped answering." : WRONG_STORAGE };
    }
    const counted = await persist(
      async () => {
        await lines.flush();
        return report(context, claim, outcome);
      },
      { ...context, log },
    );
    if (!counted) log.info("job stopped: it is no longer wanted from this worker");
    else if ("outputs" in outcome) log.info(outcome.usage, "job succeeded");
    else log.warn({ reason: outcome.error }, isBlameless(outcome.fault) ? "job handed back" : "job failed");
    return !("fault" in outcome && outcome.fault === "outage");
  } finally {
    clearTimeout(timer);
    void stopFlushing();
    stopRenewing();
    abandon.removeEventListener("abort", handBack);
  }
}

function describeTimeout({ stage, timeoutSeconds }: Claim): string {
  return `It ran past its time-out of ${timeoutSeconds} s. To allow more, set farm.stages.${stage}.timeoutSeconds in the spec.`;
}

function isBlameless(fault: string): fault is "outage" | "stopped" | "blob" {
  return fault === "outage" || fault === "stopped" || fault === "blob";
}

function report({ farm, intake }: AttemptContext, claim: Claim, outcome: Outcome): Promise<boolean> {
  if ("outputs" in outcome) return intake.finish(claim, outcome);
  if (outcome.fault === "blob") return farm.reportLostBlob(claim, outcome);
  const { fault, error, usage } = outcome;
  return isBlameless(fault) ? farm.handBack(claim, error) : farm.fail(claim, { fault, error, usage, limits: claim });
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
