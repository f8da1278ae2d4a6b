// Guides and a cast for the creep and strand solvers' tests, and measures that use three.js's geometry.
import { boxModel, makeMaterial, rigidWeights, staticModel } from "@crowdfarm/character";
import { SetPiece } from "@crowdfarm/crowd";
import { Quaternion, Triangle, Vector3 } from "three";
import { Guide } from "../../guide/guide.ts";
import { boxMember, memberOf } from "../../testing/bodies.ts";
import { simulate } from "../../testing/simulate.ts";

/** A box 1 m long and 0.3 m high, whose clips are only names and gaits. */
function bug() {
  const { model } = boxMember("bug", [0.6, 0.3, 1]);
  const speeds = { idle: 0, walk: 1, run: 3, turnLeft: 1, turnRight: 1, cut: 0, cling: 0, link: 0 };
  model.clips = Object.entries(speeds).map(([name, speed]) => ({
    name,
    duration: 1,
    times: Float32Array.of(0, 1),
    poses: Float32Array.of(...model.skeleton.restPose, ...model.skeleton.restPose),
    gait: speed ? { speed, period: 1, plant: 0 } : undefined,
  }));
  return memberOf("bug", model);
}

/** `keys` are partial placements, by frame. */
export function placed(model, keys = { 0: {} }) {
  const whole = ([frame, key]) => ({
    frame: +frame,
    position: [0, 0, 0],
    rotation: [0, 0, 0],
    scale: [1, 1, 1],
    ...key,
  });
  return new SetPiece(model, { keys: Object.entries(keys).map(whole) });
}

export const box = (size, keys = undefined) => placed(boxModel(size), keys);

export function meshOf(points, faces) {
  const positions = Float32Array.from(points.flat());
  const mesh = { material: 0, positions, normals: positions.map(() => 0), indices: Uint32Array.from(faces.flat()) };
  return staticModel([{ ...mesh, ...rigidWeights(points.length) }], [makeMaterial("plain")]);
}

/** `place(i, j)` gives each point of a grid of quads. */
export function grid(columns, rows, place) {
  const points = Array.from({ length: (columns + 1) * (rows + 1) }, (_, at) =>
    place(at % (columns + 1), Math.floor(at / (columns + 1))),
  );
  const faces = Array.from({ length: columns * rows }, (_, quad) => quad + Math.floor(quad / columns)).flatMap((a) => [
    [a, a + columns + 1, a + 1],
    [a + 1, a + columns + 1, a + columns + 2],
  ]);
  return { points, faces };
}

/** Level and square, about the origin, facing up. */
export function sheet(size, y = 0) {
  const { points, faces } = grid(1, 1, (i, j) => [size * (i - 0.5), y, size * (j - 0.5)]);
  return placed(meshOf(points, faces));
}

/** Runs a solver on set pieces, by name. `clips` are the layer's. */
export async function on(solver, pieces, fields, { clips = ["idle", "walk"], curves = {}, ...more } = {}) {
  const member = bug();
  const guides = new Map(Object.entries(pieces).map(([name, piece]) => [name, new Guide(piece)]));
  const run = await simulate(
    solver,
    { scale: 1, ...fields },
    {
      cast: [{ ...member, clips: member.clips.filter(({ clip }) => clips.includes(clip.name)) }],
      guide: (name) => guides.get(name),
      curves: (name) => [{ name, closed: false, points: curves[name] }],
      ...more,
    },
  );
  const { agents, crowd } = run;
  const each = (read) => Array.from(agents.ids, (_, agent) => read(agent));
  const turns = (frame) => each((agent) => new Quaternion().fromArray(crowd.frame(frame).orientations, 4 * agent));
  return {
    ...run,
    turns,
    places: (frame) => each((agent) => new Vector3().fromArray(crowd.frame(frame).positions, 3 * agent)),
    ups: (frame) => turns(frame).map((turn) => new Vector3(0, 1, 0).applyQuaternion(turn)),
    forwards: (frame) => turns(frame).map((turn) => new Vector3(0, 0, 1).applyQuaternion(turn)),
    attribute(name, frame) {
      const { frameAttributes: names, attributes } = agents;
      if (!names.includes(name)) return [...attributes.find((own) => own.name === name).values];
      return each((agent) => crowd.frame(frame).attributes[agent * names.length + names.indexOf(name)]);
    },
  };
}

/** The creep solver, on a guide named skin and any other `pieces`. */
export const creep = (skin, fields, more = undefined) =>
  on("creep", { skin, ...more?.pieces }, { guide: "skin", preRoll: 0, ...fields }, more);
export const at = (...center) => [{ center, radius: 0.05 }];
export const line = (...points) => ({ curves: { way: points } });
/** Fields that hold agents to a `line`. */
export const straight = { curves: "way", wander: 0, pull: 0 };
export const distance = (a, b) => a.distanceTo(b);

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

/** The most that `measure(before, after)` gives for any agent from one frame to the next. */
export function mostChange(read, frames, measure) {
  const changes = frames.slice(1).map((frame) => {
    const before = read(frame - 1);
    return Math.max(...read(frame).map((after, agent) => measure(before[agent], after)));
  });
  return Math.max(...changes);
}

export function leastGap(places) {
  return Math.min(...places.map((a, i) => Math.min(...places.slice(0, i).map((b) => a.distanceTo(b)))));
}

export const trianglesOf = (points, faces) =>
  faces.map((face) => new Triangle(...face.map((corner) => new Vector3(...points[corner]))));
