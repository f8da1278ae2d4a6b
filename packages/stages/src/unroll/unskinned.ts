import {
  type Mesh,
  type Model,
  normalizeNormals,
  type RigidSplit,
  skinNormals,
  skinPositions,
  splitBySkin,
  vertexCount,
} from "@crowdfarm/character";
import type { Crowd } from "@crowdfarm/crowd";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { type Camera, shutterOffsets, TRANSFORM } from "@crowdfarm/geometry";
import type { Prototype } from "@crowdfarm/optimize";
import { hasHalfOrientations, type Poses, type Sample, type Unskinned, writePoses } from "@crowdfarm/usd";
import { writeFiles } from "../data.ts";
import { type Exposed, Exposures } from "./exposures.ts";
import type { ChunkSlots, Layout, SplitError } from "./layout.ts";
import type { ClipPart, UnskinnedMode } from "./parts.ts";
import { BYTES_PER_BAKED_VERTEX, GROUP_MB } from "./plan.ts";
import { poseSegments } from "./rigid.ts";
import { SplitErrorMeter } from "./split-error.ts";

/** What it costs to hold one sample of one array, however short. */
const BYTES_PER_ARRAY = 400;

/** Splits each body when it is first asked for. */
function splitterOf(models: Model[]): (character: number, lod: number) => RigidSplit {
  const splits = models.map((): RigidSplit[] => []);
  return (character, lod) => {
    splits[character][lod] ??= splitBySkin(models[character].skeleton, models[character].lods[lod]);
    return splits[character][lod];
  };
}

/** Deals prototypes, body by body, into groups whose poses through `frames` frames take no more than `GROUP_MB`. */
export function planUnskinned(
  mode: UnskinnedMode,
  models: Model[],
  prototypes: Prototype[],
  frames: number,
  shutter: Camera["shutter"],
): Unskinned {
  const splitOf = mode === "rigid" ? splitterOf(models) : undefined;
  const bytesOf = ({ character, lod }: Prototype) =>
    splitOf
      ? 3 * BYTES_PER_ARRAY + 4 * TRANSFORM * splitOf(character, lod).segments.length
      : models[character].lods[lod].reduce(
          (sum, mesh) => sum + 2 * BYTES_PER_ARRAY + BYTES_PER_BAKED_VERTEX * vertexCount(mesh),
          0,
        );
  const byBody = [...prototypes.entries()].sort(([, a], [, b]) => a.character - b.character || a.lod - b.lod);
  const groups: number[][] = [];
  let room = 0;
  for (const [index, prototype] of byBody) {
    const bytes = bytesOf(prototype) * frames * shutterOffsets(shutter).length;
    if (bytes > room) {
      groups.push([]);
      room = GROUP_MB * 2 ** 20;
    }
    groups[groups.length - 1].push(index);
    room -= bytes;
  }
  return { groups, splitOf };
}

/** Writes a chunk's poses, a group at a time. */
export async function unrollPoses(
  context: JobContext,
  { name, mode, tolerancePx = 0 }: ClipPart,
  crowd: Crowd,
  { delivered, bounds, prototypes = [], groups = [] }: Layout,
  assigned: ChunkSlots,
  camera: Camera,
): Promise<{ files: Outputs; error?: SplitError }> {
  const { agents, models } = crowd;
  const exposures = new Exposures(crowd, delivered, assigned, camera.shutter);
  const splitOf = splitterOf(models);
  const meter = new SplitErrorMeter(crowd, camera);
  const posesOf = (index: number): Poses => {
    const { character, lod } = prototypes[index];
    const exposed = exposures.of(index, prototypes[index]);
    if (mode === "baked") return { meshes: models[character].lods[lod].map((mesh) => bake(mesh, exposed)) };
    const body = { split: splitOf(character, lod), isHalf: hasHalfOrientations(lod), bounds: bounds[character] };
    return { segments: poseSegments(body, exposed, tolerancePx, meter) };
  };
  const files: Outputs = {};
  for (const [group, members] of groups.entries()) {
    const posed = members.map((index): [Prototype, Poses] => [prototypes[index], posesOf(index)]);
    const written = writePoses({ name, agents, models }, group, assigned[0].frame, posed);
    Object.assign(files, await writeFiles(context, written));
  }
  return { files, error: mode === "rigid" ? meter.error : undefined };
}

function bake(mesh: Mesh, exposed: Exposed[]) {
  const sampled = (skin: (skinning: Float64Array) => Float32Array) =>
    exposed.map(({ frame, offset, skinning }): Sample<Float32Array> => [frame + offset, skin(skinning)]);
  return {
    points: sampled((skinning) => skinPositions(mesh, skinning)),
    normals: sampled((skinning) => normalizeNormals(skinNormals(mesh, skinning))),
  };
}
