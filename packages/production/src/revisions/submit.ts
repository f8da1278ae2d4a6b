import { canonicalJson, quote } from "@crowdfarm/common";
import type { Transaction } from "@crowdfarm/database";
import { checkShot } from "@crowdfarm/spec";
import { record } from "../audit.ts";
import { type Caller, checkShow } from "../caller.ts";
import { ConflictError } from "../errors.ts";
import { Resolver, showOf } from "../resolver.ts";
import { findRun, getRun } from "../runs.ts";
import { latestSpecs } from "../shots.ts";
import type { Studio } from "../studio.ts";
import { commitDrafts } from "./commit.ts";
import { checkStages, type Draft, onLatest, type Planned, planner, type RunOptions } from "./drafts.ts";
import { describePlans } from "./dry-run.ts";
import { readHeads } from "./heads.ts";

export interface Submission extends RunOptions, Pick<Draft, "basedOn"> {
  /** Parsed, but not yet checked. */
  spec: unknown;
  /** A submission that repeats an accepted one's key, spec and forced stages gets that one's run. */
  idempotencyKey?: string;
}

async function draftOf(studio: Studio, caller: Caller, { spec, force, ...options }: Submission): Promise<Draft> {
  const show = showOf(spec);
  // Before anything is looked up, since the faults of a spec tell which assets and rigs a show has.
  if (show !== undefined) checkShow(caller, show);
  const forced = checkStages(force);
  return { ...options, ...(await new Resolver(studio).resolve(spec)), forced };
}

async function plan({ db }: Studio, draft: Draft): Promise<Planned> {
  const { show, shot } = draft.checked.shot;
  return planner(await readHeads(db, show, [shot]))(draft);
}

/** The id of the run that the same submission made before. */
async function findRepeat(db: Transaction, { checked, spec, idempotencyKey, forced }: Draft) {
  if (idempotencyKey === undefined) return undefined;
  const earlier = await db.revision.findUnique({
    where: { show_idempotencyKey: { show: checked.shot.show, idempotencyKey } },
  });
  if (!earlier) return undefined;
  if (canonicalJson([JSON.parse(earlier.spec), earlier.forced]) === canonicalJson([spec, forced])) return earlier.runId;
  throw new ConflictError(
    `The Idempotency-Key ${quote(idempotencyKey)} was used for another spec, or to force other stages. Use a new key.`,
  );
}

/** Makes the shot's next revision and its run together, or neither. */
async function commit(studio: Studio, caller: Caller, draft: Draft, rerunOf?: string) {
  const { show, shot } = draft.checked.shot;
  // Its base is checked under the lock, where a repeat has been told from a stale post.
  const planned = { ...(await plan(studio, { ...draft, basedOn: undefined })), basedOn: draft.basedOn };
  const runId = await studio.farm.transaction(show, async (tx) => {
    const repeated = await findRepeat(tx.db, draft);
    if (repeated) return repeated;
    const [id] = await commitDrafts(tx, caller, show, [planned]);
    if (rerunOf !== undefined) {
      await record(tx.db, caller, {
        action: "rerun",
        show,
        target: rerunOf,
        detail: { shot, stages: draft.forced, run: id },
      });
    }
    return id;
  });
  return getRun(studio, caller, runId);
}

/** What submitting would do. Writes nothing. */
export async function planSubmission(studio: Studio, caller: Caller, submission: Submission) {
  const [described] = await describePlans(studio, [await plan(studio, await draftOf(studio, caller, submission))]);
  return described;
}

export async function submitShot(studio: Studio, caller: Caller, submission: Submission) {
  return commit(studio, caller, await draftOf(studio, caller, submission));
}

const BESIDE = {
  field: "",
  message: "the shot has been changed since, so this stands beside its latest revision, which stays as it is",
};

/** Submits a run's spec again, at its priority and with the very versions that it had, whatever is blessed now. */
export async function rerun(
  studio: Studio,
  caller: Caller,
  id: string,
  { force, idempotencyKey }: Pick<Submission, "force" | "idempotencyKey">,
) {
  const { show, shot, priority, wedge, warnings } = await findRun(studio, caller, id);
  const forced = checkStages(force, "stages");
  const row = await studio.db.revision.findUniqueOrThrow({ where: { runId: id } });
  const [spec, resolved, sources] = [row.spec, row.resolved ?? row.spec, row.sources].map((text) => JSON.parse(text));
  const { summaries } = await new Resolver(studio).resolveAssets(resolved, show);
  const checked = { ...checkShot(resolved, summaries), warnings };
  const draft = { spec, resolved, sources, checked, forced, priority, idempotencyKey };
  return onLatest(async () => {
    const [latest] = await latestSpecs(studio, { show, name: shot });
    if (wedge) return commit(studio, caller, { ...draft, wedge }, id);
    if (canonicalJson([latest.spec, latest.sources]) === canonicalJson([spec, sources]))
      return commit(studio, caller, { ...draft, basedOn: [latest.revision] }, id);
    // As the latest revision, it would undo the change, and the next redistribution would build on that.
    return commit(
      studio,
      caller,
      { ...draft, wedge: {}, checked: { ...checked, warnings: [...warnings, BESIDE] } },
      id,
    );
  });
}
