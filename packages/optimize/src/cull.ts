import { joinRows } from "@crowdfarm/crowd";
import { PointGrid } from "@crowdfarm/geometry";
import type { AgentIndex } from "./agent-index.ts";
import type { Culler, CullLayer, Shift } from "./culler.ts";

/** For each agent of a layer. */
export interface Sightings {
  /** On how many frames it is seen. One that shows only in motion blur counts once. */
  seen: Uint32Array;
  /** 1 if it is never seen, but on some frame within `keepNear` of an agent that is seen. */
  near: Uint8Array;
  /** On how many frames it shows in the picture itself, without the margin and the motion blur. */
  shown: Uint32Array;
}

/** In pixels, for the shutter's two ends on even and on odd frames: each pair and the centre sample every third. */
const SHIFTS: Shift[] = [
  [1 / 3, 1 / 3],
  [-1 / 3, -1 / 3],
  [1 / 3, -1 / 3],
  [-1 / 3, 1 / 3],
];

/**
 * Counts the frames on which each agent is seen. One that holds no pixel still counts as seen unless
 * its silhouette, grown by a pixel, is outside the view or behind nearer depth.
 */
export function countSightings(culler: Culler, frames: number[]): Sightings[] {
  const { layers, index, camera } = culler;
  const sightings = frames.map((frame) => culler.look(frame, 0, [0, 0]));
  const counts = new Uint32Array(index.count);
  for (const ids of sightings) for (const id of ids) counts[id]++;
  // An agent that no frame's own moment shows may still show in motion blur, or through a gap between pixel centres.
  frames.forEach((frame, i) => {
    for (const [end, offset] of camera.shutter.entries()) {
      const glimpsed = culler.look(frame, offset, SHIFTS[(frame & 1) * 2 + end], counts);
      for (const id of glimpsed) counts[id]++;
      sightings[i] = joinRows(sightings[i], glimpsed);
    }
  });

  const result = layers.map(({ crowd }, layer) => {
    const own = (column: Uint32Array) => column.slice(index.starts[layer], index.starts[layer] + crowd.count);
    return { seen: own(counts), near: new Uint8Array(crowd.count), shown: own(culler.shown) };
  });
  for (const [i, frame] of frames.entries()) markNear(layers, index, frame, sightings[i], result);
  return result;
}

function markNear(layers: CullLayer[], index: AgentIndex, frame: number, seenIds: Uint32Array, result: Sightings[]) {
  const reach = Math.max(...layers.map(({ cull }) => (cull ? cull.keepNear : 0)));
  if (reach === 0) return;
  const positions = layers.map(({ crowd }) => crowd.frame(frame).positions);
  const seenPlaces = new PointGrid(reach);
  for (const id of seenIds) {
    const p = positions[index.layer[id]];
    const at = 3 * index.agent[id];
    seenPlaces.add(p[at], p[at + 1], p[at + 2]);
  }
  layers.forEach(({ crowd, cull }, layer) => {
    const { seen, near } = result[layer];
    const p = positions[layer];
    for (let agent = 0, at = 0; cull && agent < crowd.count; agent++, at += 3) {
      if (seen[agent] || near[agent] || !crowd.isAlive(agent, frame)) continue;
      if (seenPlaces.hasNearerThan(cull.keepNear, p[at], p[at + 1], p[at + 2])) near[agent] = 1;
    }
  });
}
