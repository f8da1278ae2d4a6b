import { canonicalJson, isRecord, quote, suggest } from "@crowdfarm/common";
import type { Transaction } from "@crowdfarm/database";
import { assetFields, checkShot, nameSchema, SpecError, STAGES } from "@crowdfarm/spec";
import { planShot } from "@crowdfarm/stages";
import { usableSummaries } from "./assets.ts";
import { record } from "./audit.ts";
import { type Caller, checkShow } from "./caller.ts";
import { ConflictError, StaleRevisionError } from "./errors.ts";
import { metaTerms } from "./meta.ts";
import { findRun, getRun } from "./runs.ts";
import type { ShotName } from "./shots.ts";
import type { Studio } from "./studio.ts";

export interface Submission {
  /** Parsed, but not yet checked. */
  spec: unknown;
  /** A submission that repeats an accepted one's key, spec and forced stages gets that one's run. */
  idempotencyKey?: string;
  /** The revisions that the shot may be at, 0 for a shot that is new; or any, so long as the shot exists. */
  basedOn?: number[] | "any";
  /** In place of the spec's. */
  priority?: number;
  /** Stages to run again although their results are cached. */
  force?: string[];
  /** The run whose spec this is, when it is a rerun. */
  rerunOf?: string;
}

/** Each once, in the order of the graph. */
function checkStages(given: string[], field: string): string[] {
  const unknown = given.filter((stage) => !STAGES.some((known) => known === stage));
  if (unknown.length === 0) return STAGES.filter((stage) => given.includes(stage));
  throw new SpecError(
    unknown.map((stage) => ({ field, message: `there is no stage ${quote(stage)}. ${suggest(stage, STAGES)}` })),
  );
}

async function check(studio: Studio, caller: Caller, { spec, force = [], rerunOf }: Submission) {
  const show = nameSchema.safeParse(isRecord(spec) ? spec.show : undefined).data;
  // Before the assets are looked up, since the faults of a spec tell which of them a show has.
  if (show !== undefined) checkShow(caller, show);
  const forced = checkStages(force, rerunOf === undefined ? "force" : "stages");
  const ids = assetFields(spec)
    .map(({ value }) => value)
    .filter((value) => /^sha256:\w+$/.test(value));
  return { checked: checkShot(spec, await usableSummaries(studio, ids, show)), forced };
}

/**
 * A revision inherits the salts of the one before, or else the next ordinary post would fall back to the result that
 * was forced away. A new salt names its revision, so a dry run finds the very keys that the submission will have.
 */
async function nextRevision(
  db: Transaction,
  { show, shot }: ShotName,
  basedOn: Submission["basedOn"],
  forced: string[],
) {
  const last = await db.revision.findFirst({
    where: { shot: { show, name: shot } },
    select: { number: true, salts: true },
    orderBy: { number: "desc" },
  });
  const latest = last?.number ?? 0;
  if (basedOn !== undefined && !(basedOn === "any" ? latest > 0 : basedOn.includes(latest))) {
    throw new StaleRevisionError(
      latest === 0
        ? `The shot ${quote(shot)} has no revision yet. Post it without If-Match.`
        : `The shot ${quote(shot)} is now at revision ${latest}. Read that revision, and make your change to it.`,
    );
  }
  const number = latest + 1;
  const salts: Record<string, string> = JSON.parse(last?.salts ?? "{}");
  for (const stage of forced) salts[stage] = `${shot}@${number}`;
  return { number, salts };
}

/** The id of the run that the same submission made before. */
async function findRepeat(db: Transaction, show: string, { spec, idempotencyKey }: Submission, forced: string[]) {
  if (idempotencyKey === undefined) return undefined;
  const earlier = await db.revision.findUnique({ where: { show_idempotencyKey: { show, idempotencyKey } } });
  if (!earlier) return undefined;
  if (canonicalJson([JSON.parse(earlier.spec), earlier.forced]) === canonicalJson([spec, forced])) return earlier.runId;
  throw new ConflictError(
    `The Idempotency-Key ${quote(idempotencyKey)} was used for another spec, or to force other stages. Use a new key.`,
  );
}

/** What submitting would do. Writes nothing. */
export async function planSubmission(studio: Studio, caller: Caller, submission: Submission) {
  const { checked, forced } = await check(studio, caller, submission);
  const { show, shot } = checked.shot;
  const { number, salts } = await nextRevision(studio.db, checked.shot, submission.basedOn, forced);
  const jobs = await studio.farm.preview(show, planShot(checked, salts));
  return { show, shot, revision: number, jobs, warnings: checked.warnings };
}

/** Makes the shot's next revision and its run together, or neither. */
export async function submitShot(studio: Studio, caller: Caller, submission: Submission) {
  const { spec, idempotencyKey, basedOn, rerunOf } = submission;
  const { checked, forced } = await check(studio, caller, submission);
  const { show, shot, sequence = null, meta = {}, farm } = checked.shot;
  const filterable = { sequence, metaTerms: metaTerms(meta) };
  const texts = { spec: JSON.stringify(spec), meta: JSON.stringify(meta), warnings: JSON.stringify(checked.warnings) };

  // The transaction holds the show's lock, so no other submission comes between these reads and the writes.
  const runId = await studio.farm.transaction(show, async (tx) => {
    const repeated = await findRepeat(tx.db, show, submission, forced);
    if (repeated) return repeated;
    const { number, salts } = await nextRevision(tx.db, checked.shot, basedOn, forced);
    const { id: shotId } = await tx.db.shot.upsert({
      where: { show_name: { show, name: shot } },
      create: { show, name: shot, revision: number, ...filterable },
      update: { revision: number, ...filterable },
    });
    const options = { priority: submission.priority ?? farm.priority, user: caller.user };
    const { id, priority } = await tx.submit(planShot(checked, salts), options);
    const data = { shotId, number, runId: id, show, idempotencyKey, forced, salts: JSON.stringify(salts) };
    await tx.db.revision.createMany({ data: { ...data, ...texts, ...filterable } });
    if (rerunOf !== undefined) {
      await record(tx.db, caller, {
        action: "rerun",
        show,
        target: rerunOf,
        detail: { shot, stages: forced, run: id },
      });
    }
    const detail = { shot, revision: number, priority, forced };
    await record(tx.db, caller, { action: "submit", show, target: id, detail });
    return id;
  });
  return getRun(studio, caller, runId);
}

/** Submits a run's spec again, at its priority, as the next revision of its shot. */
export async function rerun(
  studio: Studio,
  caller: Caller,
  id: string,
  asked: Pick<Submission, "force" | "idempotencyKey">,
) {
  const { priority } = await findRun(studio, caller, id);
  const { spec } = await studio.db.revision.findUniqueOrThrow({ where: { runId: id }, select: { spec: true } });
  return submitShot(studio, caller, { ...asked, spec: JSON.parse(spec), priority, rerunOf: id });
}
