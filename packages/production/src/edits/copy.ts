import { groupBy, quote } from "@crowdfarm/common";
import { type Edit, editKey, SpecError } from "@crowdfarm/spec";
import type { CopyEditsRequest } from "@crowdfarm/spec/api";
import { sharedJob } from "@crowdfarm/stages";
import { checkBatchSize, type Order, refusal, type Selection } from "../batches/submit-batch.ts";
import type { Caller } from "../caller.ts";
import { ConflictError } from "../errors.ts";
import { readRevision } from "../review/run-data.ts";
import { checkBase, type Draft } from "../revisions/drafts.ts";
import { readHeads } from "../revisions/heads.ts";
import { findShot, type ShotName } from "../shots.ts";
import type { Studio } from "../studio.ts";
import { checkPlaces } from "./change.ts";
import { checkNewEdits, withEdits, withPivot } from "./with-edits.ts";

/** The other shots whose latest runs have the very jobs that a run has by these names. */
async function sharers({ db }: Studio, runId: string, jobs: string[]) {
  const rows = await db.$queryRaw<{ shot: string; revision: number; runId: string; job: string }[]>`
    SELECT shots.name AS shot, shots.revision, link.run_id AS "runId", link.name AS job
    FROM run_jobs AS own JOIN run_jobs AS link ON link.job_id = own.job_id AND link.run_id <> own.run_id
    JOIN revisions ON revisions.run_id = link.run_id JOIN shots ON shots.id = shot_id AND shots.revision = number
    WHERE own.run_id = ${runId} AND own.name = ANY(${jobs}::text[])
    ORDER BY shots.name`;
  return groupBy(rows, ({ shot }) => shot);
}

/** Gives some of a shot's edits to each shot that shares the simulation of their layer. */
export function editCopying(
  studio: Studio,
  caller: Caller,
  name: ShotName,
  request: CopyEditsRequest,
  basedOn: Draft["basedOn"],
): Order {
  async function select(): Promise<Selection> {
    const { show } = await findShot(studio, caller, name);
    const head = (await readHeads(studio.db, show, [name.shot]))(name.shot);
    checkBase(name.shot, head.revision, basedOn);
    const { shot: source } = (await readRevision(studio, head.runId as string)).data;
    checkPlaces("edits", request.edits ?? [], source.edits);
    const edits = source.edits
      .filter((_, place) => request.edits?.includes(place) ?? true)
      .map((edit) => withPivot(edit, source));
    if (edits.length === 0) throw new ConflictError(`The shot ${quote(name.shot)} has no edits to copy.`);

    const edited = source.layers.filter(({ name }) => edits.some(({ layer }) => layer === name));
    const jobOf = new Map(edited.map((layer) => [layer.name, sharedJob(layer)]));
    const sharing = await sharers(studio, head.runId as string, [...jobOf.values()]);
    const shots = [...new Set(request.shots ?? sharing.keys())];
    if (shots.length === 0) {
      throw new ConflictError(
        `No other shot shares a simulation that ${quote(name.shot)} edits. Shots do when a layer, its seed and its time.range are the same.`,
      );
    }
    checkBatchSize(shots.length);
    const selection = { title: `edits of ${name.shot}`, members: [], skipped: [], refused: [] } as Required<
      Omit<Selection, "trial">
    >;
    for (const shot of shots) {
      try {
        const shared = sharing.get(shot);
        const message = `there is no other shot ${quote(shot)} that shares a simulation which these edits are of`;
        if (!shared) throw new SpecError([{ field: "shots", message }]);
        const { revision } = await readRevision(studio, shared[0].runId);
        const target = revision.checked.shot;
        const fresh = without(
          edits.filter(({ layer }) => shared.some(({ job }) => job === jobOf.get(layer))),
          target.edits.map((edit) => withPivot(edit, target)),
        );
        if (fresh.length === 0) {
          selection.skipped.push({ show, shot, reason: "it has these edits already" });
          continue;
        }
        const resolved = withEdits(revision, [...target.edits, ...fresh]);
        checkNewEdits(resolved, (place) => (place < target.edits.length ? undefined : `edits[${place}]`));
        selection.members.push({ spec: resolved.spec, resolved, basedOn: [shared[0].revision] });
      } catch (error) {
        if (!(error instanceof SpecError)) throw error;
        selection.refused.push(refusal({ show, shot, index: null }, error));
      }
    }
    return selection;
  }
  return { kind: "edits", request: [name, request], supersedesByDefault: true, select };
}

/** Each of `others` stands for one edit, since two moves by the same step are both meant. */
function without(edits: Edit[], others: Edit[]): Edit[] {
  const unmatched = groupBy(others, editKey);
  return edits.filter((edit) => !unmatched.get(editKey(edit))?.pop());
}
