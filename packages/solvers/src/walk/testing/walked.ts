import { boxModel } from "@crowdfarm/character";
import { makeRandom } from "@crowdfarm/common";
import { SetPiece } from "@crowdfarm/crowd";
import { z } from "zod";
import { member } from "../../testing/simulate.ts";
import { walkPlan } from "../plan.ts";
import { walk } from "../run.ts";

const FPS = 24;
export const PEOPLE = [member("person", ["idle", "walk", "run", "talk"])];

export function box(size, position, rotation = [0, 0, 0]) {
  return new SetPiece(boxModel(size), { keys: [{ frame: 0, position, rotation, scale: [1, 1, 1] }] });
}

/** A box from one corner of the ground to another, between two heights. */
export function block([x0, z0, x1, z1], top = 3, bottom = 0) {
  return box([x1 - x0, top - bottom, z1 - z0], [(x0 + x1) / 2, (top + bottom) / 2, (z0 + z1) / 2]);
}

export const slab = (corners) => block(corners, 0, -0.2);

export const rectangle = ([x0, z0, x1, z1]) => ({ center: [(x0 + x1) / 2, (z0 + z1) / 2], size: [x1 - x0, z1 - z0] });

/** Metres from a place to the nearest point of a rectangle. */
export const distanceTo = ([x0, z0, x1, z1], { x, z }) =>
  Math.hypot(Math.max(x0 - x, 0, x - x1), Math.max(z0 - z, 0, z - z1));

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const least = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
export const most = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);

export function inputOf({ fields, seconds, seed = 0, ...more }) {
  const warnings = [];
  const params = z.object(walkPlan.fields).parse(fields);
  const fault = walkPlan.fault(params);
  if (fault) throw new Error(fault);
  const [random, warn] = [makeRandom(seed, "layer"), (warning) => warnings.push(warning)];
  const last = Math.round(seconds * FPS);
  return { params, cast: PEOPLE, first: 1, last, fps: FPS, random, set: [], warn, warnings, ...more };
}

/** Runs a scene, and keeps where everyone is on each `every`th frame. */
export async function walked(scene, every = 1) {
  const input = inputOf(scene);
  const simulation = await walk(input);
  const { agents } = simulation;
  const tracks = Array.from(agents.ids, () => []);
  const frames = [];
  for (let frame = 0; frame <= input.last; frame++) {
    const { positions, orientations } = simulation.frameAt(frame);
    if (frame === 0 || frame % every > 0) continue;
    frames.push([]);
    tracks.forEach((track, agent) => {
      if (frame < agents.born[agent] || frame > agents.dies[agent]) return;
      const [x, y, z] = [0, 1, 2].map((axis) => positions[3 * agent + axis]);
      const heading = 2 * Math.atan2(orientations[4 * agent + 1], orientations[4 * agent + 3]);
      const point = { agent, time: frame / input.fps, x, y, z, heading };
      track.push(point);
      frames.at(-1).push(point);
    });
  }
  return { ...simulation, tracks, frames, warnings: input.warnings, last: input.last };
}

export const apart = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

/** The least distance between two centres on one level, on any frame. */
export function closest(frames) {
  let nearest = Infinity;
  for (const frame of frames) {
    const sorted = frame.toSorted((a, b) => a.x - b.x);
    sorted.forEach((a, i) => {
      for (let j = i + 1; j < sorted.length && sorted[j].x - a.x < nearest; j++) {
        if (Math.abs(a.y - sorted[j].y) < 1) nearest = Math.min(nearest, apart(a, sorted[j]));
      }
    });
  }
  return nearest;
}

/** The most seconds for which anyone stays within half a metre of one place. */
export function longestStall(tracks) {
  let longest = 0;
  for (const track of tracks) {
    let [anchor] = track;
    for (const point of track) {
      if (apart(point, anchor) > 0.5) anchor = point;
      longest = Math.max(longest, point.time - anchor.time);
    }
  }
  return longest;
}
