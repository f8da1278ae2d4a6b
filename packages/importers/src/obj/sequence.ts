// A geometry cache: OBJ files that differ only in their number, and only in where their vertices are.
import { decodeText, LIMITS, quote, theLimit } from "@crowdfarm/common";
import { addPointsToBounds, cross, emptyBounds, normalize, subtract, vec3At } from "@crowdfarm/geometry";
import type { AssetFiles } from "../asset-files.ts";
import { fileFault } from "../faults.ts";
import { mainBytes } from "../formats.ts";
import { type Animation, SHAPE } from "../scene.ts";
import { numbersIn, statementsOf } from "../statements.ts";
import type { ObjGeometry } from "./geometry.ts";
import { framesOf } from "./numbering.ts";

export interface SequenceOptions {
  fps?: number;
  /** How far a dropped frame may be from the line between its neighbours, as a part of the height. */
  tolerance?: number;
}

export interface Sequence {
  /** For each frame that is kept, how its points and their smooth normals differ from the first file's. */
  shapes: { name: string; offsets: Float32Array; normals: Float32Array }[];
  animation: Animation;
}

const USUAL = { fps: 24, tolerance: 0.002 };
/** As for skinned loops: a body that moves less than this part of its height is in place already. */
const LEAST_TRAVEL = 0.08;

/** Undefined for a single file. It plays as a loop, in place; a steady travel towards +Z becomes its speed. */
export function readSequence(
  files: AssetFiles,
  first: ObjGeometry,
  options: SequenceOptions = {},
): Sequence | undefined {
  const { name, paths } = framesOf(files);
  if (paths.length < 2) return undefined;
  // Offsets and normals, for up to three corners at each point.
  if (paths.length * first.positions.length * 4 * 2 * 3 > LIMITS.decodedBytes)
    throw fileFault(
      files.main,
      `its ${paths.length} frames are over ${theLimit("decodedBytes")} when decoded. Lighten the mesh, or split the clip.`,
    );
  const { fps = USUAL.fps, tolerance = USUAL.tolerance } = options;
  const read = paths.map((path) => readPoints(path, decodeText(mainBytes({ ...files, main: path }))));
  read.forEach(({ points, faces }, i) => {
    const counts = `it has ${points.length / 3} vertices and ${quote(paths[0])} has ${read[0].points.length / 3}`;
    const cause =
      points.length !== read[0].points.length
        ? counts
        : faces !== read[0].faces && `its faces are not those of ${quote(paths[0])}`;
    if (cause) throw fileFault(paths[i], `${cause}. Every frame of a sequence must have the same topology.`);
  });

  const bounds = emptyBounds();
  addPointsToBounds(read[0].points, bounds);
  const height = bounds[4] - bounds[1];
  const { frames, step } = inPlace(
    read.map(({ points }) => points),
    height,
  );
  if (furthestFrom(frames[frames.length - 1], frames[0], frames[0], 0) > tolerance * height) frames.push(frames[0]);
  const keys = keptFrames(frames, tolerance * height);
  const moved = keys.filter((key) => key > 0 && frames[key] !== frames[0]);
  const times = Float32Array.from(keys, (key) => key / fps);
  const restNormals = smoothNormals(first, frames[0]);
  const minus = (a: Float32Array, b: Float32Array) => a.map((value, i) => value - b[i]);
  const channels = moved.map((own, shape) => {
    const values = Float32Array.from(keys, (key) => Number(key === own));
    return { node: SHAPE, offset: shape, track: { times, values, width: 1, interpolation: "LINEAR" as const } };
  });
  const duration = times[times.length - 1];
  const gait = step[2] > Math.abs(step[0]) ? { speed: step[2] * fps, period: duration, plant: 0 } : undefined;
  return {
    shapes: moved.map((key) => {
      return {
        name: `${name}_${key}`,
        offsets: minus(frames[key], frames[0]),
        normals: minus(smoothNormals(first, frames[key]), restNormals),
      };
    }),
    animation: { name, start: 0, end: duration, channels, gait },
  };
}

function readPoints(file: string, text: string): { points: Float32Array; faces: string } {
  const points: number[] = [];
  const faces: string[] = [];
  for (const { line, words } of statementsOf(text)) {
    if (words[0] === "v") points.push(...numbersIn(file, line, words.slice(1), 3).slice(0, 3));
    if (words[0] === "f") faces.push(words.map((word) => Number.parseInt(word, 10)).join());
  }
  return { points: Float32Array.from(points), faces: faces.join() };
}

/** `step` is how far it went in each frame. */
function inPlace(frames: Float32Array[], height: number) {
  const middle = (points: Float32Array, axis: number) =>
    (3 * points.reduce((sum, value, i) => sum + (i % 3 === axis ? value : 0), 0)) / points.length;
  const [x, z] = [0, 2].map((axis) => middle(frames[frames.length - 1], axis) - middle(frames[0], axis));
  const share = Math.hypot(x, z) > LEAST_TRAVEL * height ? 1 / (frames.length - 1) : 0;
  const step = [x * share, 0, z * share];
  return { step, frames: frames.map((points, frame) => points.map((value, i) => value - frame * step[i % 3])) };
}

function furthestFrom(points: Float32Array, from: Float32Array, to: Float32Array, t: number): number {
  let most = 0;
  for (let at = 0; at < points.length; at += 3) {
    let squared = 0;
    for (let i = at; i < at + 3; i++) squared += (points[i] - from[i] - t * (to[i] - from[i])) ** 2;
    most = Math.max(most, squared);
  }
  return Math.sqrt(most);
}

/** By Douglas and Peucker: the frame that a straight line misses most is kept, until none is missed. */
function keptFrames(frames: Float32Array[], tolerance: number): number[] {
  const within = (from: number, to: number): number[] => {
    const misses = frames
      .slice(from + 1, to)
      .map((points, i) => furthestFrom(points, frames[from], frames[to], (i + 1) / (to - from)));
    const worst = Math.max(0, ...misses);
    const key = from + 1 + misses.indexOf(worst);
    return worst <= tolerance ? [] : [...within(from, key), key, ...within(key, to)];
  };
  return [0, ...within(0, frames.length - 1), frames.length - 1];
}

function smoothNormals({ groups }: ObjGeometry, points: Float32Array): Float32Array {
  const normals = new Float32Array(points.length);
  for (const { corners } of groups) {
    for (let at = 0; at < corners.length; at += 9) {
      const triangle = [corners[at], corners[at + 3], corners[at + 6]];
      const [a, b, c] = triangle.map((point) => vec3At(points, 3 * point));
      const area = cross(subtract(b, a), subtract(c, a));
      for (const point of triangle) for (let axis = 0; axis < 3; axis++) normals[3 * point + axis] += area[axis];
    }
  }
  for (let at = 0; at < normals.length; at += 3) normals.set(normalize(vec3At(normals, at)), at);
  return normals;
}
