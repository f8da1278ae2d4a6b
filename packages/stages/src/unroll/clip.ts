import type { Pose } from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import { type Crowd, selectRows } from "@crowdfarm/crowd";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import type { Camera } from "@crowdfarm/geometry";
import { NO_LEADER } from "@crowdfarm/optimize";
import { type Sample, writeClip } from "@crowdfarm/usd";
import { readData, writeData, writeFiles } from "../data.ts";
import { openEditedLayer } from "../edit/load.ts";
import { loadCamera } from "../prepare/load.ts";
import { placeAgents } from "./instances.ts";
import { type ChunkSlots, type ChunkSplit, type Layout, slotsOutput } from "./layout.ts";
import { LeaderPoses } from "./leader-poses.ts";
import { momentsOf, slotMoments } from "./moments.ts";
import { type ClipPart, unrollRole } from "./parts.ts";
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
    isStill: layout.isStill,
    ...placeAgents(crowd, layout, momentsOf(frames, shutter), error?.metres ?? 0),
    frames: assigned.map(({ frame, prototypes }) => ({
      frame,
      protoIndices: prototypes,
      invisibleIds: selectRows(
        ids,
        delivered.filter((agent) => !crowd.isAlive(agent, frame)),
        ids.length,
      ),
      attributes: frameAttributes.map((_, i) => attributeOn(crowd, frame, i, delivered)),
    })),
    slots: poseSlots(crowd, layout, assigned, shutter),
  });
  const outputs = { ...files, ...(await writeFiles(context, clip)) };
  if (!error) return outputs;
  context.log(`the rigid split moved no vertex by more than ${error.metres} m or ${error.pixels} px`);
  return { ...outputs, split: await writeData(context, { layer: name, ...error } satisfies ChunkSplit) };
}

function attributeOn(crowd: Crowd, frame: number, attribute: number, rows: Uint32Array): Float64Array {
  const { attributes } = crowd.frame(frame);
  const width = crowd.agents.frameAttributes.length;
  return new Float64Array(rows.length).map((_, i) => attributes[rows[i] * width + attribute]);
}

/** Each slot's poses are written over those of the one before. */
function* poseSlots(crowd: Crowd, { slots }: Layout, assigned: ChunkSlots, shutter: Camera["shutter"]) {
  const frames = assigned.map(({ frame }) => frame);
  const leading = assigned.map(({ leaders }) => new Set(leaders));
  const scratchOf = remembering((character: number) => ({
    poser: new LeaderPoses(crowd, crowd.models[character].skeleton.restPose),
    spare: [] as Pose[],
  }));
  for (const [slot, { character, animated }] of slots.entries()) {
    const { skeleton } = crowd.models[character];
    const { poser, spare } = scratchOf(character);
    const leaders = assigned.map((frame) => frame.leaders.at(slot) ?? NO_LEADER);
    const poses = slotMoments(frames, shutter, leaders, leading).map(({ index, frame, offset }, i): Sample<Pose> => {
      spare[i] ??= skeleton.restPose.slice();
      poser.pose(leaders[index], frame, offset, spare[i]);
      return [frame + offset, spare[i]];
    });
    if (poses.length === 0) poses.push([frames[0], skeleton.restPose]);
    yield { skeleton, poses, animated };
  }
}
