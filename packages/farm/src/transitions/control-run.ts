// What people do to a run. Each control is safe to repeat: it leaves alone a run that is already as asked.

import { quote } from "@crowdfarm/common";
import { Prisma, type RunState } from "@crowdfarm/database";
import { checkPriority } from "../priority.ts";
import { describeRun, type Run } from "../queries/runs.ts";
import { isStorable } from "../text.ts";
import { settleRuns } from "./settle-runs.ts";
import { type Change, RUN_IS_LIVE } from "./show-lock.ts";

/** The run's state forbids the control. */
export class RunStateError extends Error {
  override name = "RunStateError";
}

interface Control {
  /** Ends "It cannot be …". */
  done: string;
  from: RunState[];
  already: RunState[];
  changes: Prisma.Sql;
}

/** Settling finds out whether it is queued, running or has succeeded. */
export const REVIVE = Prisma.sql`state = 'queued', failed_job = NULL, error = NULL, finished_at = NULL`;

export function cancelRun(change: Change, runId: string): Promise<Run> {
  const changes = Prisma.sql`state = 'cancelled', finished_at = clock_timestamp()`;
  return control(change, runId, {
    done: "cancelled",
    from: ["queued", "running", "paused"],
    already: ["cancelled"],
    changes,
  });
}

/** The run keeps its id, and the jobs that have succeeded. */
export function retryRun(change: Change, runId: string): Promise<Run> {
  return control(change, runId, {
    done: "retried",
    from: ["failed", "cancelled"],
    already: ["queued", "running"],
    changes: REVIVE,
  });
}

export function pauseRun(change: Change, runId: string): Promise<Run> {
  const changes = Prisma.sql`state = 'paused'`;
  return control(change, runId, { done: "paused", from: ["queued", "running"], already: ["paused"], changes });
}

export function resumeRun(change: Change, runId: string): Promise<Run> {
  return control(change, runId, { done: "resumed", from: ["paused"], already: ["queued", "running"], changes: REVIVE });
}

/** A failed or cancelled run keeps it for its retry. */
export function setPriority(change: Change, runId: string, priority: number): Promise<Run> {
  checkPriority(priority);
  const from: RunState[] = ["queued", "running", "paused", "failed", "cancelled"];
  return control(change, runId, {
    done: "given a priority",
    from,
    already: [],
    changes: Prisma.sql`priority = ${priority}`,
  });
}

/** Live → superseded, which is a cancel with no retry. Submit their successors first, so that shared jobs go on. */
export async function supersedeRuns(change: Change, runIds: readonly string[]): Promise<void> {
  if (runIds.length === 0) return;
  await change.tx.$executeRaw`
    UPDATE runs SET state = 'superseded', finished_at = clock_timestamp(), updated_at = clock_timestamp()
    WHERE id = ANY(${runIds}::text[]) AND show = ${change.show} AND ${RUN_IS_LIVE}`;
  await settleRuns(change, runIds);
}

async function control(change: Change, id: string, { done, from, already, changes }: Control): Promise<Run> {
  const { tx, show } = change;
  const run = isStorable(id) ? await tx.run.findUnique({ where: { id, show } }) : null;
  if (!run) throw new RunStateError(`The show ${quote(show)} has no run ${quote(id)}.`);
  if (already.includes(run.state)) return describeRun(run);
  if (!from.includes(run.state)) {
    const is = run.state === "succeeded" || run.state === "failed" ? "has" : "is";
    throw new RunStateError(`Run ${id} ${is} ${run.state}, so it cannot be ${done}.`);
  }
  if (run.collectedAt) {
    throw new RunStateError(`The jobs of run ${id} were cleared away, so it cannot be ${done}. Submit it again.`);
  }
  await tx.$executeRaw`UPDATE runs SET ${changes}, updated_at = clock_timestamp() WHERE id = ${id}`;
  await settleRuns(change, [id]);
  return describeRun(await tx.run.findUniqueOrThrow({ where: { id } }));
}
