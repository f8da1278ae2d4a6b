import { makeRandom } from "@crowdfarm/common";
import { type CrowdFrame, selectFrame } from "@crowdfarm/crowd";
import { checkPlaces, type Role, StandIns } from "@crowdfarm/edits";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { sharePoses } from "@crowdfarm/optimize";
import { parseFrames } from "@crowdfarm/spec";
import { paintedMaterials } from "@crowdfarm/usd";
import { writeData } from "../data.ts";
import { measureLayer } from "../lod/run.ts";
import { gatherWarnings } from "../messages.ts";
import { loadCamera, loadModel } from "../prepare/load.ts";
import { role } from "../roles.ts";
import { openCache } from "../simulate/cache.ts";
import { castNamed } from "../simulate/cast.ts";
import { openLayer } from "../simulate/load.ts";
import { writeCache } from "../simulate/write.ts";
import { posesOutput } from "./load.ts";
import type { ApplyPart, CheckPart, EditParams } from "./plan.ts";
import { describeReport } from "./report.ts";

export function edit(context: JobContext<EditParams>): Promise<Outputs> {
  const { params } = context;
  return params.part === "apply" ? apply(context, params) : check(context, params);
}

async function apply(context: JobContext, params: ApplyPart): Promise<Outputs> {
  const { timeOffset, simulated, fps } = params;
  const { warn, write: writeWarnings } = gatherWarnings(context);
  const frames = parseFrames(params.frames);
  const shown: [number, number] = [frames[0] + timeOffset, frames[frames.length - 1] + timeOffset];
  const source = await openCache(context, role.crowd(0));
  const standIns = new StandIns(source.agents, params.changes, {
    roles: await Promise.all(params.roles.map((_, character) => loadRole(context, params, character))),
    needsPaint: ({ model }) => paintedMaterials(model).length > 0,
    random: makeRandom(params.seed, params.layer),
    ...{ shown, simulated, fps, warn },
  });
  const states = new Map<number, CrowdFrame>();
  for await (const [frame, state] of source.read(standIns.framesNeeded())) {
    states.set(frame, selectFrame(state, standIns.rows));
  }
  const outputs = await writeCache(context, standIns.simulate(states), ...shown);
  for (const problem of standIns.problems) if (problem) warn(problem);

  const own = { ...context, inputs: { ...context.inputs, [role.crowd(0)]: outputs } };
  const camera = await loadCamera(context);
  const lod = await measureLayer(own, camera, params);
  const layer = await openLayer(own, lod);
  for (const [chunk, range] of params.chunks.entries()) {
    const some = parseFrames(range);
    const sharing = sharePoses(await layer.load(some, timeOffset), lod.levels, camera, some, params.poseErrorPx);
    outputs[posesOutput(chunk)] = await writeData(context, sharing);
  }
  const changed = standIns.rows.length;
  context.log(`${standIns.removed.length - changed} agents are deactivated, and ${changed} changed`);
  return {
    ...outputs,
    lod: await writeData(context, lod),
    removed: await writeData(context, standIns.removed),
    problems: await writeData(context, standIns.problems),
    warnings: await writeWarnings(),
  };
}

async function loadRole(context: JobContext, { roles }: ApplyPart, character: number): Promise<Role> {
  const { name, clips, named } = roles[character];
  const model = await loadModel(context, role.character(0, character));
  return { name, model, clips: castNamed(model, clips), named: castNamed(model, named) };
}

async function check(context: JobContext, { simulated, edits }: CheckPart): Promise<Outputs> {
  const { warn, write } = gatherWarnings(context);
  const { agents, read } = await openCache(context, role.crowd(0));
  const reports = await checkPlaces(agents, read, simulated, edits);
  reports.forEach((report, i) => {
    const problem = describeReport(report, agents.carriers !== undefined);
    if (problem) warn(`a ${edits[i].op} edit is stale: ${problem}`);
  });
  return { report: await writeData(context, reports), warnings: await write() };
}
