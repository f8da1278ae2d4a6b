import type { Pose } from "@crowdfarm/character";
import type { Crowd } from "@crowdfarm/crowd";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import {
  addBoxToBounds,
  affineFromTransform,
  boxFromBounds,
  type Camera,
  emptyBounds,
  identityAffine,
  multiplyAffines,
  TRANSFORM,
} from "@crowdfarm/geometry";
import { NO_LEADER } from "@crowdfarm/optimize";
import { type Sample, writeClip } from "@crowdfarm/usd";
import { readData, writeData, writeFiles } from "../data.ts";
import { openEditedLayer } from "../edit/load.ts";
import { loadCamera } from "../prepare/load.ts";
import { type ChunkSlots, type ChunkSplit, type Layout, slotsOutput } from "./layout.ts";
import { type ClipPart, unrollRole } from "./plan.ts";
import { unrollPoses } from "./unskinned.ts";

/** One chunk of a layer's frames, as a value clip that needs no other for any of its exposures. */
export async function unrollClip(context: JobContext, params: ClipPart): Promise<Outputs> {
  const { name, chunk, timeOffset, mode } = params;
  const layout = await readData<Layout>(context, unrollRole.layer, "layout");
  const assigned = await readData<ChunkSlots>(context, unrollRole.layer, slotsOutput(chunk));
  const frames = assigned.map(({ frame }) => frame);
  const crowd = await (await openEditedLayer(context)).load(frames, timeOffset);
  const camera = await loadCamera(context);
  const { shutter } = camera;
  const { delivered } = layout;
  const { ids, frameAttributes } = crowd.agents;
  const { files, error } = (mode && (await unrollPoses(context, params, crowd, layout, assigned, camera))) ?? {};

  const clip = writeClip(name, {
    shutter,
    frameAttributes,
    ...placeAgents(
      crowd,
      layout,
      momentsOf(frames, shutter, () => true),
      error?.metres ?? 0,
    ),
    frames: assigned.map(({ frame, prototypes }) => ({
      frame,
      protoIndices: prototypes,
      invisibleIds: Float64Array.from(
        delivered.filter((agent) => !crowd.isAlive(agent, frame)),
        (agent) => ids[agent],
      ),
      attributes: frameAttributes.map((_, i) =>
        Float64Array.from(delivered, (agent) => crowd.frame(frame).attributes[agent * frameAttributes.length + i]),
      ),
    })),
    slots: layout.slotCharacters.map((character, slot) => {
      const { skeleton } = crowd.models[character];
      const { restPose } = skeleton;
      const leaders = assigned.map((frame) => frame.leaders.at(slot) ?? NO_LEADER);
      const moments = momentsOf(frames, shutter, (a, b) => leaders[a] === leaders[b]);
      const poses = moments.flatMap(({ index, frame, offset }): Sample<Pose>[] => {
        if (leaders[index] === NO_LEADER) return [];
        const pose = restPose.slice();
        crowd.pose(leaders[index], frame, offset, pose);
        return [[frame + offset, pose]];
      });
      return { skeleton, poses: poses.length > 0 ? poses : [[frames[0], restPose]] };
    }),
  });
  const outputs = { ...files, ...(await writeFiles(context, clip)) };
  if (!error) return outputs;
  context.log(`the rigid split moved no vertex by more than ${error.metres} m or ${error.pixels} px`);
  return { ...outputs, split: await writeData(context, { layer: name, ...error } satisfies ChunkSplit) };
}

interface Moment {
  /** Of the frame in its chunk. */
  index: number;
  frame: number;
  offset: number;
}

/**
 * The moments to sample so that every exposure is right. USD interpolates from frame to frame, which serves where the
 * next frame follows on and `continues` the motion. Anywhere else, the shutter's end needs a sample of its own.
 */
function momentsOf(frames: number[], [open, close]: Camera["shutter"], continues: (a: number, b: number) => boolean) {
  return frames.flatMap((frame, index): Moment[] => {
    const isJoined = (step: number) => frames[index + step] === frame + step && continues(index, index + step);
    const offsets = new Set([isJoined(-1) ? 0 : open, 0, isJoined(1) ? 0 : close]);
    return [...offsets].map((offset) => ({ index, frame, offset }));
  });
}

/** `margin` is how far, in metres, a vertex may stand outside its skinned bounds. */
function placeAgents(crowd: Crowd, { delivered, bounds: posed }: Layout, when: Moment[], margin: number) {
  const bounds = emptyBounds();
  const matrix = identityAffine();
  const box = identityAffine();
  const moments = when.map(({ frame, offset }): Sample<Float32Array> => {
    const transforms = new Float32Array(delivered.length * TRANSFORM);
    delivered.forEach((agent, i) => {
      const transform = crowd.transform(agent, frame, offset);
      transforms.set(transform, i * TRANSFORM);
      if (!crowd.isAlive(agent, frame)) return;
      affineFromTransform(transform, 0, matrix, 0);
      boxFromBounds(posed[crowd.agents.character[agent]], box, 0);
      multiplyAffines(matrix, 0, box, 0, box, 0);
      addBoxToBounds(box, 0, bounds);
    });
    return [frame + offset, transforms];
  });
  const grown = bounds.map((bound, i) => (i < 3 ? bound - margin : bound + margin));
  return { moments, bounds: Number.isFinite(bounds[0]) ? grown : new Float64Array(6) };
}
