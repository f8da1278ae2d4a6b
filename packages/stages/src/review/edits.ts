import { findPlaces, type PlaceReport } from "@crowdfarm/edits/places";
import { appliedEdits, editFaults, isPlaced } from "@crowdfarm/spec";
import type { EditStatus } from "@crowdfarm/spec/api";
import { readData } from "../data.ts";
import { editJob } from "../edit/plan.ts";
import { describeReport } from "../edit/report.ts";
import { crowdJob } from "../roles.ts";
import { openCache } from "../simulate/cache.ts";
import { type RunData, sourceOf } from "./run-data.ts";

/** How each of the run's edits fared. */
export async function describeEdits(run: RunData): Promise<Omit<EditStatus, "edit">[]> {
  const statuses = editFaults(run).map((fault): Omit<EditStatus, "edit"> => {
    return { state: fault ? "stale" : "pending", problem: fault?.message ?? null, gone: [], moved: [] };
  });
  const placed = run.shot.layers.filter(isPlaced).map(({ name }) => name);
  for (const layer of new Set(run.shot.edits.map((edit) => edit.layer))) {
    const source = await sourceOf(run, { apply: editJob("apply", layer), check: editJob("check", layer) });
    if (!source.inputs.apply || !source.inputs.check) continue;
    const problems = await readData<(string | null)[]>(source, "apply", "problems");
    const reports = await readData<PlaceReport[]>(source, "check", "report");
    appliedEdits(run, layer).forEach(({ place }, i) => {
      const problem =
        [describeReport(reports[i], placed.includes(layer)), problems[i]].filter(Boolean).join("; ") || null;
      statuses[place] = { state: problem ? "stale" : "applied", problem, ...reports[i] };
    });
  }
  return statuses;
}

/** Where some agents stand as the shot begins, with null for one that is not there. Undefined until that is simulated. */
export async function placesOf(run: RunData, layer: string, ids: number[]) {
  const spec = run.shot.layers.find(({ name }) => name === layer);
  const source = spec && (await sourceOf(run, { crowd: crowdJob(spec) }));
  if (!spec || !source?.inputs.crowd) return undefined;
  const { agents, read } = await openCache(source, "crowd");
  const frame = run.shot.frames[0] + spec.time.offset;
  return findPlaces(
    agents,
    read,
    ids.map((id) => ({ id, frame })),
  );
}
