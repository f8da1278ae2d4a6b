// Changes to a shot's edits. Each makes a revision that differs from the one before in its edits alone.
import { quote } from "@crowdfarm/common";
import { type Edit, SpecError } from "@crowdfarm/spec";
import type { EditRequest } from "@crowdfarm/spec/api";
import { placesOf, type RunData } from "@crowdfarm/stages/review";
import type { Caller } from "../caller.ts";
import { ConflictError } from "../errors.ts";
import { readRevision } from "../review/run-data.ts";
import { checkBase, checkStages } from "../revisions/drafts.ts";
import { afterLatest, commit, planDraft, type Submission } from "../revisions/submit.ts";
import { findShot, type ShotName } from "../shots.ts";
import type { Studio } from "../studio.ts";
import { earlierEdits } from "./undo.ts";
import { checkNewEdits, withEdits, withPivot } from "./with-edits.ts";

export type EditChange = EditRequest | { undo: { revision?: number } };
type Options = Omit<Submission, "spec">;
type Base = Awaited<ReturnType<typeof baseOf>>;

/** The latest revision; or, for a request that repeats an earlier one, the revision which that one was made from. */
async function baseOf(studio: Studio, caller: Caller, name: ShotName, { basedOn, idempotencyKey }: Options) {
  const { db } = studio;
  const shot = await findShot(studio, caller, name);
  const own = { shotId: shot.id, wedge: null };
  const repeated =
    idempotencyKey === undefined ? null : await db.revision.findFirst({ where: { ...own, idempotencyKey } });
  const { number, runId } = await db.revision.findFirstOrThrow({
    where: { ...own, number: { lte: repeated ? Math.max(1, repeated.number - 1) : shot.revision } },
    orderBy: { number: "desc" },
    select: { number: true, runId: true },
  });
  checkBase(shot.name, number, basedOn);
  return { shot, number, ...(await readRevision(studio, runId)) };
}

async function draftOf(studio: Studio, caller: Caller, name: ShotName, change: EditChange, options: Options) {
  const base = await baseOf(studio, caller, name, options);
  const edited =
    "undo" in change
      ? withEdits(base.revision, await earlierEdits(studio, base, base.data.shot.edits, change.undo.revision))
      : await changed(base, change);
  const { force, priority = base.priority, supersede = true, idempotencyKey } = options;
  return { ...edited, forced: checkStages(force), priority, supersede, idempotencyKey, basedOn: [base.number] };
}

export async function planEditing(
  studio: Studio,
  caller: Caller,
  name: ShotName,
  change: EditChange,
  options: Options,
) {
  return afterLatest(options, async () => planDraft(studio, await draftOf(studio, caller, name, change, options)));
}

export function editShot(studio: Studio, caller: Caller, name: ShotName, change: EditChange, options: Options) {
  return afterLatest(options, async () => {
    const draft = await draftOf(studio, caller, name, change, options);
    const to = "undo" in change ? change.undo.revision : undefined;
    const detail = { shot: name.shot, edits: draft.checked.shot.edits.length, to };
    return commit(studio, caller, draft, (target) => ({ action: "undo" in change ? "undo" : "edit", target, detail }));
  });
}

export function checkPlaces(field: string, places: number[], { length }: Edit[]): void {
  const range = length === 0 ? "it has none" : `they are numbered from 0 to ${length - 1}`;
  const faults = places.flatMap((place, i) =>
    place < length ? [] : { field: `${field}[${i}]`, message: `the shot has no edit ${place}: ${range}` },
  );
  if (faults.length > 0) throw new SpecError(faults);
}

async function changed({ revision, data }: Base, { add = [], remove = [], keep = [] }: EditRequest) {
  const { shot } = data;
  if (add.length + remove.length + keep.length === 0)
    throw new SpecError([{ field: "", message: "give some edits to add, remove or keep" }]);
  checkPlaces("remove", remove, shot.edits);
  checkPlaces("keep", keep, shot.edits);
  const edits: Edit[] = [];
  for (const [place, edit] of shot.edits.entries()) {
    if (!remove.includes(place)) edits.push(...(keep.includes(place) ? await kept(data, edit) : [edit]));
  }
  const fresh = add.map((edit) => withPivot(edit, shot));
  // Before any agent is looked for, since this checks the limits too.
  checkNewEdits(withEdits(revision, [...edits, ...fresh]), (place) =>
    place < edits.length ? undefined : `add[${place - edits.length}]`,
  );
  for (const [i, edit] of fresh.entries()) edits.push(await placed(data, edit, `add[${i}]`));
  return withEdits(revision, edits);
}

/** Before the layer has been simulated, the ids can be neither checked nor placed. */
async function placed(data: RunData, edit: Edit, field: string): Promise<Edit> {
  const was = edit.was ?? (await placesOf(data, edit.layer, edit.ids));
  const missing = edit.was ? [] : edit.ids.filter((_, i) => was?.[i] === null);
  if (missing.length === 0) return was ? { ...edit, was } : edit;
  const message = `${quote(edit.layer)} has no agent ${missing.slice(0, 10).join(", ")}`;
  throw new SpecError([{ field: `${field}.ids`, message }]);
}

async function kept(data: RunData, edit: Edit): Promise<Edit[]> {
  if (!data.shot.layers.some(({ name }) => name === edit.layer)) return [];
  const places = await placesOf(data, edit.layer, edit.ids);
  if (!places) throw new ConflictError(`${quote(edit.layer)} has not been simulated yet, so its agents stand nowhere.`);
  const ids = edit.ids.filter((_, i) => places[i]);
  return ids.length === 0 ? [] : [{ ...edit, ids, was: places.filter(Boolean) }];
}
