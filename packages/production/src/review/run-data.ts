import { quote } from "@crowdfarm/common";
import type { Outputs } from "@crowdfarm/farm/graph";
import { checkShot } from "@crowdfarm/spec";
import type { RunData } from "@crowdfarm/stages/review";
import type { Caller } from "../caller.ts";
import { ConflictError } from "../errors.ts";
import { type Resolved, Resolver } from "../resolver.ts";
import { checkNotCollected, repairer } from "../results.ts";
import { findRun, notAShot } from "../runs.ts";
import type { Studio } from "../studio.ts";

type Run = Awaited<ReturnType<typeof findRun>>;

/** Of some of a run's jobs, or of all of a stage's: the outputs by job name, or null until the job has succeeded. */
export async function outputsOf({ db }: Studio, runId: string, which: { names?: string[]; stage?: string }) {
  const rows = await db.$queryRaw<{ name: string; outputs: string | null }[]>`
    SELECT name, outputs FROM run_jobs JOIN jobs ON jobs.id = job_id
    WHERE run_id = ${runId} AND (name = ANY(${which.names ?? []}::text[]) OR stage = ${which.stage ?? ""})
    ORDER BY run_jobs.position`;
  return new Map(rows.map(({ name, outputs }): [string, Outputs | null] => [name, JSON.parse(outputs ?? "null")]));
}

/** A blob that is lost is made again. */
export function readerOf(studio: Studio, run: Pick<Run, "id" | "state">): RunData["read"] {
  return (sha256) => studio.store.read(sha256).catch(repairer(studio, run, sha256, "A result of the run"));
}

/** The spec of a run, as it was posted and as it came to be. The caller must be allowed the run. */
export async function readRevision(studio: Studio, runId: string) {
  const row = await studio.db.revision.findUnique({ where: { runId }, include: { run: true } });
  if (!row) throw notAShot(runId);
  const [spec, resolved, sources, warnings] = [row.spec, row.resolved ?? row.spec, row.sources, row.warnings].map(
    (text) => JSON.parse(text),
  );
  const { summaries } = await new Resolver(studio).resolveAssets(resolved, row.show);
  const checked = { ...checkShot(resolved, summaries), warnings };
  const data: RunData = {
    ...checked,
    read: readerOf(studio, row.run),
    outputs: (names) => outputsOf(studio, runId, { names }),
  };
  const revision: Resolved = { spec, resolved, sources, checked };
  return { revision, data, priority: row.run.priority };
}

export async function openRun(studio: Studio, caller: Caller, id: string) {
  const run = await findRun(studio, caller, id);
  checkNotCollected(run);
  return { run, data: (await readRevision(studio, id)).data };
}

/** For what a run would have, had it come so far. */
export function notYet({ id, state, failure }: Run, what: string): ConflictError {
  const isLive = state === "queued" || state === "running" || state === "paused";
  if (isLive) return new ConflictError(`Run ${id} has not made ${what} yet. It is ${state}: ask again shortly.`);
  const cause = failure ? `its job ${quote(failure.job)} failed: ${failure.error}` : `it is ${state}.`;
  return new ConflictError(`Run ${id} did not make ${what}, since ${cause}`);
}
