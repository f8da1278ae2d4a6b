import type { ModelSummary } from "@crowdfarm/spec";
import type { RunEdits } from "@crowdfarm/spec/api";
import { describeEdits } from "@crowdfarm/stages/review";
import type { Caller } from "../caller.ts";
import { ConflictError } from "../errors.ts";
import { readRevision } from "../review/run-data.ts";
import { editsIn, SPEC_IF_EDITED } from "../revisions/heads.ts";
import { findRun } from "../runs.ts";
import type { Studio } from "../studio.ts";

/** Those of a run that has been collected are all pending, since nothing is left to tell how they fared. */
export async function listEdits(studio: Studio, caller: Caller, id: string): Promise<RunEdits> {
  const { revision } = await findRun(studio, caller, id);
  const { data } = await readRevision(studio, id);
  const { shot, summaries } = data;
  const characters = Object.entries(shot.characters).map(([name, { asset, clips }]) => {
    const own = (summaries.get(asset) as ModelSummary).clips.map((clip) => clip.name);
    return { name, clips: [...new Set([...Object.keys(clips), ...own])] };
  });
  const edits = (await describeEdits(data)).map((status, place) => ({ edit: shot.edits[place], ...status }));
  return { run: id, revision, edits, layers: shot.layers.map(({ name }) => name), characters };
}

/** A report asks this of many runs, so one with no edits is not resolved. The caller must be allowed the run. */
export async function countStaleEdits(studio: Studio, runId: string): Promise<number> {
  const [{ spec }] = await studio.db.$queryRaw<{ spec: string | null }[]>`
    SELECT ${SPEC_IF_EDITED} AS spec FROM revisions WHERE run_id = ${runId}`;
  if (editsIn(spec).length === 0) return 0;
  const statuses = await describeEdits((await readRevision(studio, runId)).data).catch((error: unknown) => {
    // A result is lost, and is being made again for the next report.
    if (error instanceof ConflictError) return [];
    throw error;
  });
  return statuses.filter(({ state }) => state === "stale").length;
}
