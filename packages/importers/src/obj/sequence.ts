// A geometry cache: OBJ files that differ only in their number, and only in where their vertices are.
import { LIMITS, quote, theLimit } from "@crowdfarm/common";
import { addPointsToBounds, emptyBounds } from "@crowdfarm/geometry";
import type { AssetFiles } from "../asset-files.ts";
import { fileFault } from "../faults.ts";
import { smoothNormals } from "../polygons.ts";
import { type Animation, SHAPE } from "../scene.ts";
import { numbersIn, statementsOf } from "../statements.ts";
import { mainText } from "../text-file.ts";
import type { ObjGeometry } from "./geometry.ts";
import { frameNumberOf, framesOf, SEQUENCE_FPS } from "./numbering.ts";

export interface SequenceOptions {
  fps?: number;
  /** How far a dropped frame may be from the line between its neighbours, as a part of the height. */
  tolerance?: number;
  /** For a set piece, which goes where its files take it. A character's sequence is a loop that plays in place. */
  asFiled?: "once" | "loop";
  /** Further sequences of the same mesh, and what to call the clip that each gives. */
  clips?: { as: string; files: AssetFiles }[];
}

export interface Sequence {
  /** For each frame that is kept, how its points and their smooth normals differ from the first file's. */
  shapes: { name: string; offsets: Float32Array; normals: Float32Array }[];
  animations: Animation[];
}

const USUAL = { fps: SEQUENCE_FPS, tolerance: 0.002 };
/** As for skinned loops: a body that moves less than this part of its height is in place already. */
const LEAST_TRAVEL = 0.08;

/** Undefined for a single file with no further clips. */
export function readSequence(
  files: AssetFiles,
  first: ObjGeometry,
  options: SequenceOptions = {},
): Sequence | undefined {
  const own = framesOf(files);
  const clips = [
    ...(own.paths.length > 1 ? [{ ...own, files, as: own.name }] : []),
    ...(options.clips ?? []).map((clip) => ({ ...framesOf(clip.files), ...clip })),
  ];
  if (clips.length === 0) return undefined;
  const count = clips.reduce((sum, { paths }) => sum + paths.length, 0);
  // Offsets and normals, for up to three corners at each point.
  if (count * first.positions.length * 4 * 2 * 3 > LIMITS.decodedBytes)
    throw fileFault(
      files.main,
      `its ${count} frames are over ${theLimit("decodedBytes")} when decoded. Lighten the mesh, or split the clip.`,
    );
  const rest = readPoints(files, files.main);
  const indices = first.groups.flatMap(({ corners }) => corners.filter((_, at) => at % 3 === 0));
  const restNormals = smoothNormals(indices, rest.points);
  const minus = (a: Float32Array, b: Float32Array) => a.map((value, i) => value - b[i]);
  const sequence: Sequence = { shapes: [], animations: [] };
  clips.forEach(({ files: source, paths, name, as }, i) => {
    const frames = paths.map((path) => sameTopology(readPoints(source, path), rest));
    const { poses, animation } = loopOf(frames, rest.points, sequence.shapes.length, options);
    const prefix = clips.findIndex((clip) => clip.name === name) < i ? `${name}${i}` : name;
    sequence.animations.push({ ...animation, name: as });
    for (const { key, points } of poses) {
      const normals = minus(smoothNormals(indices, points), restNormals);
      sequence.shapes.push({ name: `${prefix}_${key}`, offsets: minus(points, rest.points), normals });
    }
  });
  return sequence;
}

type Points = ReturnType<typeof readPoints>;

function sameTopology({ path, points, faces }: Points, rest: Points): Float32Array {
  const counts = `it has ${points.length / 3} vertices and ${quote(rest.path)} has ${rest.points.length / 3}`;
  const cause =
    points.length !== rest.points.length
      ? counts
      : faces !== rest.faces && `its faces are not those of ${quote(rest.path)}`;
  if (cause)
    throw fileFault(
      path,
      `the topology changes on frame ${frameNumberOf(path)}: ${cause}. Every frame must have the same topology.`,
    );
  return points;
}

/** In place, a steady travel towards +Z becomes its speed. Its `poses` are the shapes from `firstShape` on. */
function loopOf(read: Float32Array[], rest: Float32Array, firstShape: number, options: SequenceOptions) {
  const { fps = USUAL.fps, tolerance = USUAL.tolerance, asFiled } = options;
  const bounds = emptyBounds();
  addPointsToBounds(rest, bounds);
  const height = bounds[4] - bounds[1];
  const { frames, step } = asFiled ? { frames: read, step: [0, 0, 0] } : inPlace(read, height);
  const isClosed = furthestFrom(frames[frames.length - 1], frames[0], frames[0], 0) <= tolerance * height;
  if (!isClosed && asFiled !== "once") frames.push(frames[0]);
  const keys = keptFrames(frames, tolerance * height);
  const moved = keys.filter(
    (key) => frames.indexOf(frames[key]) === key && furthestFrom(frames[key], rest, rest, 0) > 0,
  );
  const times = Float32Array.from(keys, (key) => key / fps);
  const channels = moved.map((own, shape) => {
    const values = Float32Array.from(keys, (key) => Number(frames[key] === frames[own]));
    const track = { times, values, width: 1, interpolation: "LINEAR" as const };
    return { node: SHAPE, offset: firstShape + shape, track };
  });
  const duration = times[times.length - 1];
  const gait = step[2] > Math.abs(step[0]) ? { speed: step[2] * fps, period: duration, plant: 0 } : undefined;
  return {
    poses: moved.map((key) => ({ key, points: frames[key] })),
    animation: { start: 0, end: duration, channels, gait },
  };
}

function readPoints(files: AssetFiles, path: string) {
  const text = mainText({ ...files, main: path });
  const points: number[] = [];
  const faces: string[] = [];
  for (const { line, words } of statementsOf(text)) {
    const keyword = words[0].toLowerCase();
    if (keyword === "v") points.push(...numbersIn(path, line, words.slice(1), 3).slice(0, 3));
    if (keyword === "f") faces.push(words.map((word) => Number.parseInt(word, 10)).join());
  }
  return { path, points: Float32Array.from(points), faces: faces.join() };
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
