import { quote } from "@crowdfarm/common";
import type { JobContext } from "@crowdfarm/farm/graph";
import { type Camera, TRANSFORM } from "@crowdfarm/geometry";
import type { Sightings } from "@crowdfarm/optimize";
import { parseFrames } from "@crowdfarm/spec";
import { readData } from "../data.ts";
import type { openEditedLayer } from "../edit/load.ts";
import { loadSet } from "../prepare/load.ts";
import { burialOf } from "./buried.ts";
import { type LayerPart, unrollRole } from "./parts.ts";

type Layer = Awaited<ReturnType<typeof openEditedLayer>>;

/** Why a layer that is before the camera would not be seen as it was meant to be. */
export async function unseenWarnings(context: JobContext, params: LayerPart, layer: Layer, camera: Camera) {
  const { name, ground, cullIndex, timeOffset } = params;
  if (ground.length > 0) {
    const frames = parseFrames(params.frames);
    const frame = frames[frames.length >> 1];
    const eye = camera.transforms[camera.frames.indexOf(frame) * TRANSFORM + 1];
    const buried = burialOf(name, await layer.load([frame], timeOffset), frame, await loadSet(context, ground), eye);
    if (buried.length > 0) return buried;
  }
  if (cullIndex === undefined || !layer.inCamera.includes(1)) return [];
  const { seen } = (await readData<Sightings[]>(context, unrollRole.cull, "sightings"))[cullIndex];
  if (seen.some(Boolean)) return [];
  return [`every agent of ${quote(name)} that is before the camera is hidden, by the set or by another layer`];
}
