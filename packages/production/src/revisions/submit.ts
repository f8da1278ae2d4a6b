import { canonicalJson, quote } from "@crowdfarm/common";
import type { Transaction } from "@crowdfarm/database";
import { type Edit, editKey, shotOf, showOf } from "@crowdfarm/spec";
import { type Deed, record } from "../audit.ts";
import { type Caller, checkShow } from "../caller.ts";
import { resolveAfter } from "../edits/carry.ts";
import { ConflictError } from "../errors.ts";
import { Resolver } from "../resolver.ts";
import { readRevision } from "../review/run-data.ts";
import { findRun, getRun } from "../runs.ts";
import { latestSpecs } from "../shots.ts";
import type { Studio } from "../studio.ts";
import { commitDrafts } from "./commit.ts";
import { checkStages, type Draft, onLatest, type Planned, planner, type RunOptions } from "./drafts.ts";
import { describePlans } from "./dry-run.ts";
import { editsIn, readHeads } from "./heads.ts";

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
  const shot = shotOf(spec) ?? "";
  const head = (await readHeads(studio.db, show ?? "", [shot]))(shot);
  return { ...options, ...(await resolveAfter(studio, new Resolver(studio), head, spec)), forced };
}

async function plan({ db }: Studio, draft: Draft): Promise<Planned> {
  const { show, shot } = draft.checked.shot;
  return planner(await readHeads(db, show, [shot]))(draft);
}

/** The id of the run that the same submission made before. */
async function findRepeat(db: Transaction, { checked, spec, idempotencyKey, forced, inherited }: Draft) {
  if (idempotencyKey === undefined) return undefined;
  const earlier = await db.revision.findUnique({
    where: { show_idempotencyKey: { show: checked.shot.show, idempotencyKey } },
  });
  if (!earlier) return undefined;
  // What a spec inherits, and where its edited agents stood, is no part of what was asked.
  const asked = (own: object, edits: Edit[], stages: string[]) =>
    canonicalJson([{ ...own, edits: inherited ? [] : edits.map(editKey) }, stages]);
  const before = asked(JSON.parse(earlier.spec), editsIn(earlier.spec), earlier.forced);
  if (before === asked(spec, checked.shot.edits, forced)) return earlier.runId;
  throw keyInUse(idempotencyKey);
}

export function keyInUse(idempotencyKey: string): ConflictError {
  return new ConflictError(
    `The Idempotency-Key ${quote(idempotencyKey)} was used for another spec, or to force other stages. Use a new key.`,
  );
}

/** Makes the shot's next revision and its run together, or neither. */
export async function commit(
  studio: Studio,
  caller: Caller,
  draft: Draft,
  deed?: (runId: string) => Omit<Deed, "show">,
) {
  const { show } = draft.checked.shot;
  // Its base is checked under the lock, where a repeat has been told from a stale post.
  const planned = { ...(await plan(studio, { ...draft, basedOn: undefined })), basedOn: draft.basedOn };
  const runId = await studio.farm.transaction(show, async (tx) => {
    const repeated = await findRepeat(tx.db, draft);
    if (repeated) return repeated;
    const [id] = await commitDrafts(tx, caller, show, [planned]);
    if (deed) await record(tx.db, caller, { ...deed(id), show });
    return id;
  });
  return getRun(studio, caller, runId);
}

export async function planDraft(studio: Studio, draft: Draft) {
  const [described] = await describePlans(studio, [await plan(studio, draft)]);
  return described;
}

/** Each try that fails is another's success, so this is how many may change one shot at the same moment. */
const MOST_RIVALS = 50;

/** A change that names no base follows whatever is the latest, and inherits that one's edits. */
export function afterLatest<Result>({ basedOn }: Pick<Draft, "basedOn">, work: () => Promise<Result>): Promise<Result> {
  return Array.isArray(basedOn) ? work() : onLatest(work, MOST_RIVALS);
}

/** What submitting would do. Writes nothing. */
export function planSubmission(studio: Studio, caller: Caller, submission: Submission) {
  return afterLatest(submission, async () => planDraft(studio, await draftOf(studio, caller, submission)));
}

export function submitShot(studio: Studio, caller: Caller, submission: Submission) {
  return afterLatest(submission, async () => commit(studio, caller, await draftOf(studio, caller, submission)));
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
  const { revision } = await readRevision(studio, id);
  const { spec, sources, checked } = revision;
  const draft = { ...revision, forced, priority, idempotencyKey };
  const deed = (run: string) => ({ action: "rerun", target: id, detail: { shot, stages: forced, run } });
  return onLatest(async () => {
    const [latest] = await latestSpecs(studio, { show, name: shot });
    if (wedge) return commit(studio, caller, { ...draft, wedge }, deed);
    if (canonicalJson([latest.spec, latest.sources]) === canonicalJson([spec, sources]))
      return commit(studio, caller, { ...draft, basedOn: [latest.revision] }, deed);
    // As the latest revision, it would undo the change, and the next redistribution would build on that.
    return commit(
      studio,
      caller,
      { ...draft, wedge: {}, checked: { ...checked, warnings: [...warnings, BESIDE] } },
      deed,
    );
  });
}
