import type { Crowd, CrowdFrame } from "@crowdfarm/crowd";
import {
  AFFINE,
  affineFromTransform,
  emptyBounds,
  ROTATION,
  SCALE,
  TRANSFORM,
  withNeighbours,
} from "@crowdfarm/geometry";
import { chunkFrames } from "@crowdfarm/spec";
import type { InstancerClip, Sample } from "@crowdfarm/usd";
import type { OpenLayer } from "../simulate/load.ts";
import { CACHE_CHUNK } from "../simulate/plan.ts";
import type { Layout } from "./layout.ts";
import type { Moment } from "./moments.ts";

type Instances = Pick<InstancerClip, "positions" | "orientations" | "bounds">;

/** Where the delivered agents are. `margin` is how far, in metres, a vertex may stand outside its skinned bounds. */
export function placeAgents(crowd: Crowd, layout: Layout, when: Moment[], margin: number): Instances {
  const positions: Sample<Float32Array>[] = [];
  const orientations: Sample<Float32Array>[] = [];
  const bounds = emptyBounds();
  const isBounded = new Uint8Array(layout.delivered.length);
  let latest: Placed | undefined;
  for (const moment of when) {
    if (!latest || !isStill(crowd, latest.moment, moment)) {
      latest = placedAt(crowd, layout.delivered, moment);
      isBounded.fill(0);
    }
    addBounds(crowd, layout, latest, moment.frame, isBounded, bounds);
    positions.push([moment.frame + moment.offset, latest.positions]);
    orientations.push([moment.frame + moment.offset, latest.orientations]);
  }
  const grown = bounds.map((bound, i) => (i < 3 ? bound - margin : bound + margin));
  return { positions, orientations, bounds: Number.isFinite(bounds[0]) ? grown : new Float64Array(6) };
}

/**
 * Where the delivered agents are, if none of the layer moves on any frame. It holds a few frames at a time, and a layer that
 * moves mostly does so on the first.
 */
export async function stillPlaces(layer: OpenLayer, delivered: Uint32Array, frames: number[], timeOffset: number) {
  let first: CrowdFrame | undefined;
  let placed: Placed | undefined;
  for (const some of [frames.slice(0, 1), ...chunkFrames(frames, CACHE_CHUNK)]) {
    const crowd = await layer.load(some, timeOffset);
    for (const frame of withNeighbours(some)) {
      const state = crowd.frame(frame);
      first ??= state;
      if (!areSame(state.positions, first.positions) || !areSame(state.orientations, first.orientations))
        return undefined;
    }
    placed ??= placedAt(crowd, delivered, { index: 0, frame: some[0], offset: 0 });
  }
  return placed;
}

function areSame(a: Float32Array, b: Float32Array): boolean {
  return Buffer.from(a.buffer, a.byteOffset, a.byteLength).equals(Buffer.from(b.buffer, b.byteOffset, b.byteLength));
}

interface Placed {
  moment: Moment;
  positions: Float32Array;
  orientations: Float32Array;
}

/** Frames of a cache share the columns that do not change. */
function isStill(crowd: Crowd, ...moments: Moment[]): boolean {
  const frames = moments.flatMap(({ frame, offset }) => [frame, frame + Math.sign(offset)]);
  const [first, ...others] = frames.map((frame) => crowd.frame(frame));
  return others.every((state) => state.positions === first.positions && state.orientations === first.orientations);
}

function placedAt(crowd: Crowd, delivered: Uint32Array, moment: Moment): Placed {
  const { frame, offset } = moment;
  const positions = new Float32Array(3 * delivered.length);
  const orientations = new Float32Array(4 * delivered.length);
  if (offset === 0 || isStill(crowd, moment)) {
    gather(crowd.frame(frame).positions, 3, delivered, positions);
    gather(crowd.frame(frame).orientations, 4, delivered, orientations);
    return { moment, positions, orientations };
  }
  for (let i = 0; i < delivered.length; i++) {
    const transform = crowd.transform(delivered[i], frame, offset);
    for (let axis = 0; axis < 3; axis++) positions[3 * i + axis] = transform[axis];
    for (let axis = 0; axis < 4; axis++) orientations[4 * i + axis] = transform[ROTATION + axis];
  }
  return { moment, positions, orientations };
}

function gather(column: Float32Array, width: number, rows: Uint32Array, out: Float32Array): void {
  for (let i = 0; i < rows.length; i++) {
    for (let axis = 0; axis < width; axis++) out[width * i + axis] = column[width * rows[i] + axis];
  }
}

/** Of the living that are not yet marked in `isBounded`. */
function addBounds(
  crowd: Crowd,
  { delivered, bounds: posed }: Layout,
  { positions, orientations }: Placed,
  frame: number,
  isBounded: Uint8Array,
  bounds: Float64Array,
): void {
  const { character, scale } = crowd.agents;
  const radii = posed.map((box) => Math.hypot(...[0, 1, 2].map((axis) => Math.max(-box[axis], box[3 + axis]))));
  const [transform, matrix] = [new Float64Array(TRANSFORM), new Float64Array(AFFINE)];
  for (let i = 0; i < delivered.length; i++) {
    const agent = delivered[i];
    if (isBounded[i] || !crowd.isAlive(agent, frame)) continue;
    isBounded[i] = 1;
    if (holdsBall(bounds, positions, 3 * i, Math.abs(scale[agent]) * radii[character[agent]])) continue;

    for (let axis = 0; axis < 4; axis++) transform[ROTATION + axis] = orientations[4 * i + axis];
    for (let axis = 0; axis < 3; axis++) transform[SCALE + axis] = scale[agent];
    affineFromTransform(transform, 0, matrix, 0);
    const box = posed[character[agent]];
    for (let axis = 0; axis < 3; axis++) {
      let low = positions[3 * i + axis];
      let high = low;
      for (let side = 0; side < 3; side++) {
        const along = matrix[3 * side + axis];
        low += Math.min(along * box[side], along * box[3 + side]);
        high += Math.max(along * box[side], along * box[3 + side]);
      }
      if (low < bounds[axis]) bounds[axis] = low;
      if (high > bounds[3 + axis]) bounds[3 + axis] = high;
    }
  }
}

function holdsBall(bounds: Float64Array, centres: Float32Array, at: number, radius: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (centres[at + axis] - radius < bounds[axis] || centres[at + axis] + radius > bounds[3 + axis]) return false;
  }
  return true;
}
