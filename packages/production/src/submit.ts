import { canonicalJson, isRecord, quote } from "@crowdfarm/common";
import type { Transaction } from "@crowdfarm/database";
import { assetFields, checkShot, nameSchema } from "@crowdfarm/spec";
import { planShot } from "@crowdfarm/stages";
import { usableSummaries } from "./assets.ts";
import { record } from "./audit.ts";
import { type Caller, checkShow } from "./caller.ts";
import { ConflictError, StaleRevisionError } from "./errors.ts";
import { metaTerms } from "./meta.ts";
import { describeShotRun, RUN_COLUMNS } from "./runs.ts";
import type { ShotName } from "./shots.ts";
import type { Studio } from "./studio.ts";

export interface Submission {
  /** Parsed, but not yet checked. */
  spec: unknown;
  /** A submission that repeats an accepted one's key and spec gets that one's run. */
  idempotencyKey?: string;
  /** The revisions that the shot may be at, 0 for a shot that is new; or any, so long as the shot exists. */
  basedOn?: number[] | "any";
}

async function checkAndPlan(studio: Studio, caller: Caller, spec: unknown) {
  const show = nameSchema.safeParse(isRecord(spec) ? spec.show : undefined).data;
  if (show !== undefined) checkShow(caller, show);
  const ids = assetFields(spec)
    .map(({ value }) => value)
    .filter((value) => /^sha256:\w+$/.test(value));
  const checked = checkShot(spec, await usableSummaries(studio, ids, show));
  return { shot: checked.shot, warnings: checked.warnings, graph: planShot(checked) };
}

async function nextRevision(db: Transaction, { show, shot }: ShotName, basedOn: Submission["basedOn"]) {
  const latest = (await db.shot.findUnique({ where: { show_name: { show, name: shot } } }))?.revision ?? 0;
  if (basedOn === undefined || (basedOn === "any" ? latest > 0 : basedOn.includes(latest))) return latest + 1;
  throw new StaleRevisionError(
    latest === 0
      ? `The shot ${quote(shot)} has no revision yet. Post it without If-Match.`
      : `The shot ${quote(shot)} is now at revision ${latest}. Read that revision, and make your change to it.`,
  );
}

async function findRepeat(db: Transaction, show: string, { spec, idempotencyKey }: Submission) {
  if (idempotencyKey === undefined) return undefined;
  const earlier = await db.revision.findUnique({
    where: { show_idempotencyKey: { show, idempotencyKey } },
    select: { ...RUN_COLUMNS, spec: true },
  });
  if (!earlier) return undefined;
  if (canonicalJson(JSON.parse(earlier.spec)) !== canonicalJson(spec)) throw keyReused(idempotencyKey);
  return describeShotRun(earlier);
}

function keyReused(key: string): ConflictError {
  return new ConflictError(
    `The Idempotency-Key ${quote(key)} was used for another spec. Use a new key for a new spec.`,
  );
}

/** What submitting would do. Writes nothing. */
export async function planSubmission(studio: Studio, caller: Caller, { spec, basedOn }: Submission) {
  const { shot, warnings, graph } = await checkAndPlan(studio, caller, spec);
  const revision = await nextRevision(studio.db, shot, basedOn);
  return { show: shot.show, shot: shot.shot, revision, jobs: await studio.farm.preview(shot.show, graph), warnings };
}

/** Makes the shot's next revision and its run together, or neither. */
export async function submitShot(studio: Studio, caller: Caller, submission: Submission) {
  const { spec, idempotencyKey, basedOn } = submission;
  const { shot, warnings, graph } = await checkAndPlan(studio, caller, spec);
  const meta = shot.meta ?? {};
  const filterable = { sequence: shot.sequence ?? null, metaTerms: metaTerms(meta) };
  // The transaction holds the show's lock, so no other submission comes between these reads and the writes.
  return await studio.farm.transaction(shot.show, async (tx) => {
    const repeated = await findRepeat(tx.db, shot.show, submission);
    if (repeated) return repeated;
    const number = await nextRevision(tx.db, shot, basedOn);
    const { id: shotId } = await tx.db.shot.upsert({
      where: { show_name: { show: shot.show, name: shot.shot } },
      create: { show: shot.show, name: shot.shot, revision: number, ...filterable },
      update: { revision: number, ...filterable },
    });
    const run = await tx.submit(graph);
    await record(tx.db, caller, {
      action: "submit",
      show: shot.show,
      target: run.id,
      detail: { shot: shot.shot, revision: number },
    });
    const texts = { spec: JSON.stringify(spec), meta: JSON.stringify(meta), warnings: JSON.stringify(warnings) };
    const data = {
      shotId,
      number,
      runId: run.id,
      show: shot.show,
      salts: "{}",
      idempotencyKey,
      ...texts,
      ...filterable,
    };
    return describeShotRun(await tx.db.revision.create({ data, select: RUN_COLUMNS }));
  });
}
