import { formatFrames, type LayerSpec } from "@crowdfarm/spec";
import { editedCast, type Prepared, type PreparedPiece } from "../prepare/plan.ts";
import { placementOf } from "../prepare/timing.ts";
import { crowdInputs, editedInputs, type Inputs, numbered, role } from "../roles.ts";
import {
  BASE_MEMORY_MB,
  chunkLabel,
  crowdMemoryMb,
  leaderMemoryMb,
  type SharedLayerPlan,
  type ShotPlan,
} from "../shot-plan.ts";
import { type CastPart, type ClipPart, type ScenePart, type UnrollParams, unrollRole } from "./parts.ts";
import { referencePart } from "./reference-part.ts";

export const UNROLL_VERSION = "11";

/** Characters to a job. One takes less time to write than a job takes to schedule. */
const CAST_BATCH = 64;
/** A pose is held as it is sampled, split into attributes, and twice as bytes. */
const BYTES_PER_JOINT_SAMPLE = 200;
/** A guess at a promoted agent's meshes and textures. */
const GLTF_MB = 2;

/** The most of a rigid or baked layer's poses that a job holds at once, unless one prototype's are more. */
export const GROUP_MB = 32;
/** A group is held as it is sampled and twice as bytes, and the one before may not have been collected yet. */
const GROUP_COPIES = 8;
/** A point and a normal. */
export const BYTES_PER_BAKED_VERTEX = 24;
/** The frame, and the shutter's ends. */
const SAMPLES_PER_FRAME = 3;
/** The part of `poseErrorPx` by which a rigid segment may miss the shutter's ends, to save their samples. */
const SHUTTER_TOLERANCE = 0.25;

export interface Unrolled {
  /** Every job that writes files. */
  jobs: string[];
  /** Those among them that have a layer's `stats`. */
  layers: string[];
}

export function planUnroll(
  plan: ShotPlan,
  layers: SharedLayerPlan[],
  cull: string | undefined,
  chunks: number[][],
  { camera, set, elementSets, characters }: Prepared,
): Unrolled {
  const jobs: string[] = [];
  const add = (label: string, params: UnrollParams, inputs: Inputs, memoryMb = BASE_MEMORY_MB) => {
    jobs.push(plan.add(label, { stage: "unroll", version: UNROLL_VERSION, params, inputs, memoryMb }));
    return jobs[jobs.length - 1];
  };
  const timed = { frames: formatFrames(plan.shot.frames), fps: plan.shot.fps };

  const optional = new Set(layers.flatMap(({ spec }) => withFarBodies(plan, spec)));
  const member = (name: string) => ({ name, reference: plan.character(name).reference });
  for (const [name, job] of characters) {
    if (optional.has(name)) continue;
    add(`character/${name}`, { part: "character", ...member(name) }, { [unrollRole.character]: job });
  }
  for (const [element, pieces] of [[undefined, set] as const, ...elementSets]) {
    const specs = (plan.shot.elements.find(({ name }) => name === element) ?? plan.shot).set;
    const label = (name: string) => (element === undefined ? `set/${name}` : `set/${element}/${name}`);
    const referenced = specs.flatMap((piece) => referencePart(plan, piece, element, timed) ?? []);
    for (const part of referenced) add(label(part.name), part, {});
    for (const { name, job, use } of pieces) {
      if (referenced.some((part) => part.name === name)) continue;
      // Where a piece stands is the scene's business.
      const { clock } = use.placement;
      const unplaced = { ...use, placement: { keys: [], clock } };
      add(
        label(name),
        { part: "set", name, element, use: unplaced, timed: clock && timed },
        { [role.setPiece(0)]: job },
      );
    }
  }
  const keyed = (pieces: PreparedPiece[]) => pieces.map(({ name, use }) => ({ name, keys: use.placement.keys }));
  const furnished = layers.filter((layer) => layer.elementSets.some(({ pieces }) => pieces.length > 0));
  for (const { spec, elementSets: own, crowd } of furnished) {
    const elements = own.map(({ name, pieces }) => ({ name, pieces: keyed(pieces) }));
    add(`elements/${spec.name}`, { part: "elements", name: spec.name, elements }, { [role.crowd(0)]: crowd });
  }
  const { upAxis, metersPerUnit } = plan.shot.output;
  const units = upAxis === "Y" && metersPerUnit === 1 ? undefined : { upAxis, metersPerUnit };
  const shown = plan.shot.set.filter(({ visible }) => visible);
  const scene: ScenePart = {
    part: "scene",
    ...timed,
    pixelAspect: plan.shot.camera.pixelAspect,
    set: shown.map((piece) => ({ name: piece.name, keys: placementOf(plan, piece).keys })),
    rootPrim: plan.rootPrim,
    units,
    promoting: units && layers.flatMap(({ spec, edits }) => (edits?.promoted ? spec.name : [])),
    furnished: furnished.length > 0 ? furnished.map(({ spec }) => spec.name) : undefined,
    layers: layers.map(({ spec }) => spec.name),
    characters: [...characters.keys()],
    optional: optional.size > 0 ? [...optional].sort() : undefined,
  };

  const ground = set.filter(({ use }) => use.opacity === 1);
  const layerJobs = layers.map((layer, index) => {
    const { name, time, unroll } = layer.spec;
    const mode = unroll === "skinned" ? undefined : unroll;
    const common = { ...editedInputs(layer), [role.camera]: camera };
    const { edits } = layer;
    const hasPromoted = Boolean(edits?.promoted);
    if (edits && hasPromoted) {
      const standIns = crowdInputs({ ...layer, ...edits.cast, crowd: edits.apply });
      const samples = edits.promoted * layer.joints * plan.shot.frames.length;
      add(
        `promoted/${name}`,
        { part: "promoted", name, ...timed, timeOffset: time.offset },
        { ...standIns, [role.camera]: camera },
        BASE_MEMORY_MB + edits.promoted * GLTF_MB + (samples * BYTES_PER_JOINT_SAMPLE) / 2 ** 20,
      );
    }
    const memoryMb = crowdMemoryMb([layer], 4 * chunks[0].length);
    const posesMb = mode
      ? groupMemoryMb(plan, layer, chunks[0].length)
      : leaderMemoryMb(layer, (chunks[0].length + 2) * BYTES_PER_JOINT_SAMPLE);
    const clipMb = memoryMb + posesMb;
    const tolerancePx = mode === "rigid" ? SHUTTER_TOLERANCE * layer.optimize.poseErrorPx : undefined;
    const culledBy = layer.optimize.cull ? cull : undefined;
    const layout = add(
      `layer/${name}`,
      {
        part: "layer",
        name,
        ...timed,
        chunks: chunks.length,
        timeOffset: time.offset,
        cullIndex: culledBy ? index : undefined,
        hasPromoted,
        mode,
        ground: ground.map(({ use }) => ({ placement: use.placement })),
      },
      {
        ...common,
        ...numbered(layer.poses, (chunk) => role.poses(0, chunk)),
        ...numbered(
          ground.map(({ job }) => job),
          role.setPiece,
        ),
        ...(culledBy && { [unrollRole.cull]: culledBy }),
      },
      memoryMb,
    );
    chunks.forEach((frames, chunk) => {
      const params: ClipPart = { part: "clip", name, chunk, timeOffset: time.offset, mode, tolerancePx };
      add(`clip/${name}/${chunkLabel(frames)}`, params, { ...common, [unrollRole.layer]: layout }, clipMb);
    });
    return layout;
  });

  const users = optional.size > 0 ? numbered(layerJobs, unrollRole.anyLayer) : {};
  const members = [...characters].filter(([name]) => optional.has(name));
  for (let first = 0; first < members.length; first += CAST_BATCH) {
    const batch = members.slice(first, first + CAST_BATCH);
    const params: CastPart = { part: "cast", members: batch.map(([name]) => member(name)) };
    const prepared = batch.map(([, job]) => job);
    add(`cast/${first / CAST_BATCH}`, params, { ...users, ...numbered(prepared, unrollRole.member) });
  }
  add("scene", scene, { ...users, [role.camera]: camera });
  return { jobs, layers: layerJobs };
}

/** Those of a layer's characters that have far bodies, and the bodies. */
function withFarBodies(plan: ShotPlan, layer: LayerSpec): string[] {
  const cast = editedCast(plan, layer);
  const { names, of } = plan.farBodies(layer, cast);
  return [...cast.filter((_, character) => of[character]), ...names];
}

/** It does not grow with the crowd. A baked body is taken to have a vertex for each triangle. */
function groupMemoryMb(plan: ShotPlan, { spec, cast }: SharedLayerPlan, frames: number): number {
  const triangles = cast.map((name) => {
    const summary = plan.checked.summaries.get(plan.character(name).asset);
    return summary?.kind === "model" ? summary.meshes.reduce((sum, mesh) => sum + mesh.triangles, 0) : 0;
  });
  const bakedMb = (Math.max(0, ...triangles) * BYTES_PER_BAKED_VERTEX * SAMPLES_PER_FRAME * frames) / 2 ** 20;
  return GROUP_COPIES * Math.max(GROUP_MB, spec.unroll === "baked" ? bakedMb : 0);
}
