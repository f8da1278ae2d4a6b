import type { Crowd } from "@crowdfarm/crowd";
import { writeGlb } from "@crowdfarm/exporters";
import type { JobContext } from "@crowdfarm/farm/graph";
import { addPointsToBounds, emptyBounds, vec3At, withNeighbours } from "@crowdfarm/geometry";
import { JointBoxes } from "@crowdfarm/optimize";
import { parseFrames } from "@crowdfarm/spec";
import {
  agentPrimName,
  type Files,
  type PromotedAgent,
  promotedGltfFile,
  type Sample,
  tintedMaterials,
  withTint,
  writePromoted,
} from "@crowdfarm/usd";
import { readData } from "../data.ts";
import type { LodResult } from "../lod/plan.ts";
import { loadCamera } from "../prepare/load.ts";
import { role } from "../roles.ts";
import { openLayer } from "../simulate/load.ts";
import { timelineOf } from "./layer.ts";
import type { PromotedPart } from "./parts.ts";

/** Its crowd is the layer's stand-ins. Each that is promoted gets a prim, and a glTF file for an animator. */
export async function unrollPromoted(context: JobContext, params: PromotedPart): Promise<Files> {
  const { name, fps, timeOffset } = params;
  const frames = parseFrames(params.frames);
  const lod = await readData<LodResult>(context, role.crowd(0), "lod");
  const crowd = await (await openLayer(context, lod)).load(frames, timeOffset);
  const { agents, models } = crowd;
  const boxes = models.map((model) => new JointBoxes([model]));
  const promoted = [...agents.ids.keys()]
    .filter((row) => agents.promoted?.[row] && frames.some((frame) => crowd.isAlive(row, frame)))
    .map((row) => sample(crowd, row, frames, boxes[agents.character[row]]));
  const { shutter } = await loadCamera(context);
  const files = writePromoted({ name, agents, models, promoted, shutter, timeline: timelineOf(params) });
  for (const agent of promoted)
    files.set(promotedGltfFile(name, agents.ids[agent.row]), await gltfOf(crowd, agent, fps));
  return files;
}

function sample(crowd: Crowd, row: number, frames: number[], boxes: JointBoxes): PromotedAgent {
  const moments = withNeighbours(frames.filter((frame) => crowd.isAlive(row, frame)));
  const width = crowd.agents.frameAttributes.length;
  const bounds = emptyBounds();
  return {
    row,
    bounds,
    transforms: moments.map((frame) => [frame, [...crowd.transform(row, frame, 0)]]),
    poses: moments.map((frame) => {
      const pose = crowd.modelOf(row).skeleton.restPose.slice();
      crowd.pose(row, frame, 0, pose);
      boxes.pose(pose);
      addPointsToBounds(boxes.bounds, bounds);
      return [frame, pose];
    }),
    frames: frames.map((frame) => ({
      frame,
      isAlive: crowd.isAlive(row, frame),
      attributes: crowd.frame(frame).attributes.slice(row * width, (row + 1) * width),
    })),
  };
}

/** Its keys lie on the shot's frames at the shot's rate. glTF has no time below 0, so earlier frames are moved up. */
function gltfOf(crowd: Crowd, { row, transforms, poses }: PromotedAgent, fps: number): Promise<Uint8Array> {
  const model = crowd.modelOf(row);
  const name = agentPrimName(crowd.agents.ids[row]);
  const keyed = <Value>(samples: Sample<Value>[]) => samples.slice(1, -1);
  const origin = Math.min(0, keyed(poses)[0][0]);
  const take = {
    name,
    times: Float32Array.from(keyed(poses), ([frame]) => (frame - origin) / fps),
    poses: Float32Array.from(keyed(poses).flatMap(([, pose]) => [...pose])),
    placements: Float32Array.from(keyed(transforms).flatMap(([, transform]) => transform)),
  };
  return writeGlb(name, withTint(model, tintedMaterials(model), vec3At(crowd.agents.tint, 3 * row)), [take]);
}
