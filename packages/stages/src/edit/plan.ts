import type { Change } from "@crowdfarm/edits";
import { linearColor } from "@crowdfarm/solvers/color";
import { clipsOfMotion } from "@crowdfarm/solvers/plan";
import { appliedEdits, type Edit, formatFrames, isPlaced, type Part, partsOf, simulatedRange } from "@crowdfarm/spec";
import { LOD_VERSION, type LodParams, lodParams } from "../lod/plan.ts";
import { POSE_REUSE_VERSION } from "../pose-reuse/plan.ts";
import { castJobs, editedCast, type Prepared } from "../prepare/plan.ts";
import { crowdInputs, role } from "../roles.ts";
import { crowdMemoryMb, type PlannedEdits, type PlannedLayer, type ShotPlan } from "../shot-plan.ts";
import { clipsOf, type NamedClips, namedClips } from "../simulate/clips.ts";

/** It picks levels of detail and shares poses as those stages do. */
export const EDIT_VERSION = `4+lod.${LOD_VERSION}+pose-reuse.${POSE_REUSE_VERSION}`;

/** Makes the layer's stand-ins: a cache, `lod` and `poses/CHUNK` as a layer has them, `removed` and `problems`. */
export interface ApplyPart extends LodParams {
  part: "apply";
  layer: string;
  seed: number;
  fps: number;
  simulated: [first: number, last: number];
  chunks: string[];
  poseErrorPx: number;
  roles: { name: string; clips: NamedClips; named: NamedClips }[];
  changes: Change[];
}

/** Makes `report`. It stands apart so that recording where an agent was runs nothing else. */
export interface CheckPart {
  part: "check";
  simulated: [first: number, last: number];
  edits: { op: Edit["op"]; ids: number[]; was?: Edit["was"] }[];
}

export type EditParams = ApplyPart | CheckPart;

export const editJob = (part: EditParams["part"], layer: string) => `edit/${part}/${layer}`;

export function planEdits(
  plan: ShotPlan,
  layer: PlannedLayer,
  chunks: number[][],
  prepared: Prepared,
): PlannedEdits | undefined {
  const { shot } = plan;
  const { spec } = layer;
  const edits = appliedEdits(plan.checked, spec.name).map(({ edit }) => edit);
  if (edits.length === 0) return undefined;
  const cast = editedCast(plan, spec);
  const jobs = castJobs(plan, spec, cast, prepared);
  const parts = partsOf(shot, spec);
  const clipNames = [
    ...edits.flatMap((edit) => (edit.op === "clip" ? { name: edit.clip } : [])),
    ...parts.flatMap(({ motion }) => (motion ? clipsOfMotion(motion) : [])),
  ];
  // A placed layer's cache has only the shot's own frames.
  const simulated = simulatedRange(isPlaced(spec) ? { offset: spec.time.offset } : spec.time, shot.frames);
  const agentCount = new Set(edits.flatMap(({ ids }) => ids)).size;
  const span = shot.frames[shot.frames.length - 1] - shot.frames[0];
  const stage = { stage: "edit", version: EDIT_VERSION } as const;

  const apply = plan.add<ApplyPart>(`apply/${spec.name}`, {
    ...stage,
    params: {
      part: "apply",
      ...lodParams(plan, layer, cast),
      layer: spec.name,
      seed: spec.seed ?? shot.seed,
      fps: shot.fps,
      simulated,
      chunks: chunks.map(formatFrames),
      poseErrorPx: layer.optimize.poseErrorPx,
      roles: cast.map((name) => roleOf(plan, parts, name, clipNames)),
      changes: edits.map((edit) => changeOf(edit, cast, shot.frames[0] + spec.time.offset)),
    },
    inputs: { ...crowdInputs({ ...layer, ...jobs }), [role.camera]: prepared.camera },
    memoryMb: crowdMemoryMb([layer], 16) + crowdMemoryMb([{ agentCount }], 3 * span),
  });
  const check = plan.add<CheckPart>(`check/${spec.name}`, {
    ...stage,
    params: { part: "check", simulated, edits: edits.map(({ op, ids, was }) => ({ op, ids, was })) },
    inputs: { [role.crowd(0)]: layer.crowd },
    memoryMb: crowdMemoryMb([layer], 16),
  });
  const promoted = new Set(edits.flatMap(({ op, ids }) => (op === "promote" ? ids : []))).size;
  return { apply, check, cast: jobs, promoted };
}

/** One that lacks some of the layer's clips has its solver's usual ones too. */
function roleOf(
  plan: ShotPlan,
  parts: Part[],
  name: string,
  clipNames: { name: string }[],
): ApplyPart["roles"][number] {
  const spec = parts.find(({ characters }) => characters.some((member) => member.name === name)) ?? parts[0];
  const own = clipsOf(plan, spec, name);
  const isWhole = own.length >= (spec.clips?.filter(({ weight }) => weight > 0).length ?? 0);
  const usual = isWhole ? [] : clipsOf(plan, { ...spec, clips: undefined }, name);
  const more = usual.filter(({ clip }) => !own.some((known) => known.clip.name === clip.name));
  return {
    name,
    clips: [...own, ...more].map(({ asked, clip }) => [asked, clip]),
    named: namedClips(plan, name, clipNames),
  };
}

function changeOf({ layer: _layer, note: _note, was: _was, ...edit }: Edit, cast: string[], first: number): Change {
  switch (edit.op) {
    case "turn":
      return { ...edit, pivot: edit.pivot ?? first };
    case "retime":
      return { ...edit, offset: edit.offset ?? 0, speed: edit.speed ?? 1, pivot: edit.pivot ?? first };
    case "character":
      return { ...edit, character: cast.indexOf(edit.character) };
    case "tint":
      return { ...edit, color: linearColor(edit.color) };
    default:
      return edit;
  }
}
