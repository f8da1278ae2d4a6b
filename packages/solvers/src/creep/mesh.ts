// Makes a guide fit to walk on: wound one way, cut fine, and with no more than two faces to an edge.
import { cross, dot, normalize, subtract, type Vec3, vec3At } from "@crowdfarm/geometry";
import type { Guide } from "../guide/guide.ts";
import { NO_NEIGHBOUR } from "../guide/topology.ts";

/** Cutting adds no more faces than this to a guide. */
const MOST_ADDED = 150_000;
/** About how many faces cutting leaves in a square of the longest edge. */
const FACES_A_SQUARE = 8;

export const nextCorner = (corner: number) => (corner % 3 === 2 ? corner - 2 : corner + 1);

/** As long as twice the face's area. */
function areaNormal(points: ArrayLike<number>, faces: ArrayLike<number>, face: number): Vec3 {
  const a = vec3At(points, 3 * faces[3 * face]);
  const b = vec3At(points, 3 * faces[3 * face + 1]);
  return cross(subtract(b, a), subtract(vec3At(points, 3 * faces[3 * face + 2]), a));
}

/** A closed shell faces outwards, and an open one the way that most of its area did. */
export function woundAlike({ triangles, neighbours }: Guide, points: Float32Array): Uint32Array {
  const faces = triangles.slice();
  /** 1 for a face that is wound as its shell's first, and -1 for the others. */
  const signs = new Int8Array(faces.length / 3);
  for (let first = 0; first < signs.length; first++) {
    if (signs[first] !== 0) continue;
    const shell = [first];
    const origin = vec3At(points, 3 * triangles[3 * first]);
    let [area, volume, isClosed] = [0, 0, true];
    signs[first] = 1;
    for (const face of shell) {
      const normal = areaNormal(points, triangles, face);
      area += signs[face] * Math.hypot(...normal);
      volume += signs[face] * dot(normal, subtract(vec3At(points, 3 * triangles[3 * face]), origin));
      for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
        const beyond = neighbours[corner];
        const other = Math.floor(beyond / 3);
        if (beyond === NO_NEIGHBOUR || neighbours[beyond] !== corner) isClosed = false;
        else if (signs[other] === 0) {
          signs[other] = triangles[beyond] === triangles[corner] ? -signs[face] : signs[face];
          shell.push(other);
        }
      }
    }
    const wrong = (isClosed ? volume : area) < 0 ? 1 : -1;
    for (const face of shell) if (signs[face] === wrong) faces.subarray(3 * face, 3 * face + 3).reverse();
  }
  return faces;
}

export interface Refined {
  faces: number[];
  /** The points that follow the guide's own. Each lies midway between two earlier ones, and so stays on the guide. */
  halves: number[];
}

/** Until no edge is over `detail` metres, or as near to that as the limit on faces allows. */
export function refined(coarse: Uint32Array, points: Float32Array, detail: number): Refined {
  let area = 0;
  for (let face = 0; face < coarse.length / 3; face++) area += Math.hypot(...areaNormal(points, coarse, face)) / 2;
  for (let longest = Math.max(detail, Math.sqrt((FACES_A_SQUARE * area) / MOST_ADDED)); ; longest *= 2) {
    const cut = halved(coarse, points, longest);
    if (cut) return cut;
  }
}

/** Halves each face's longest edge until none is over `longest`, or gives up. Both sides of an edge cut it alike. */
function halved(coarse: Uint32Array, own: Float32Array, longest: number): Refined | undefined {
  const points = Array.from(own);
  const [faces, halves]: number[][] = [[], []];
  const middles = new Map<number, number>();
  const square = (a: number, b: number) =>
    (points[3 * a] - points[3 * b]) ** 2 +
    (points[3 * a + 1] - points[3 * b + 1]) ** 2 +
    (points[3 * a + 2] - points[3 * b + 2]) ** 2;
  const isFull = () => faces.length > coarse.length + 3 * MOST_ADDED;

  function middleOf(a: number, b: number): number {
    const edge = edgeKey(Math.min(a, b), Math.max(a, b));
    if (!middles.has(edge)) {
      middles.set(edge, points.length / 3);
      halves.push(a, b);
      for (let axis = 0; axis < 3; axis++) points.push((points[3 * a + axis] + points[3 * b + axis]) / 2);
    }
    return middles.get(edge) as number;
  }

  function add(a: number, b: number, c: number): void {
    const [ab, bc, ca] = [square(a, b), square(b, c), square(c, a)];
    if (isFull()) return;
    if (!(Math.max(ab, bc, ca) > longest * longest)) faces.push(a, b, c);
    else if (ab < bc || ab < ca) add(b, c, a);
    else {
      const middle = middleOf(a, b);
      add(a, middle, c);
      add(middle, b, c);
    }
  }

  for (let at = 0; at < coarse.length; at += 3) add(coarse[at], coarse[at + 1], coarse[at + 2]);
  return isFull() ? undefined : { faces, halves };
}

const edgeKey = (from: number, to: number) => from * 2 ** 26 + to;

/**
 * As a guide's `neighbours`, but each edge leads to one that runs the other way and leads back. Where more than two
 * faces meet, those that lie flattest are joined, and an odd one has a border there.
 */
export function joined(faces: Uint32Array, points: Float64Array): Int32Array {
  const across = new Int32Array(faces.length).fill(NO_NEIGHBOUR);
  const edges = new Map<number, number[]>();
  faces.forEach((from, corner) => {
    const to = faces[nextCorner(corner)];
    const edge = edgeKey(Math.min(from, to), Math.max(from, to));
    if (!edges.get(edge)?.push(corner)) edges.set(edge, [corner]);
  });
  const normalAt = (corner: number) => normalize(areaNormal(points, faces, Math.floor(corner / 3)));
  const flatness = ([a, b]: number[]) => dot(normalAt(a), normalAt(b));
  for (const corners of edges.values()) {
    const pairs = corners.flatMap((a) => corners.filter((b) => faces[a] < faces[b]).map((b) => [a, b]));
    for (const [a, b] of pairs.sort((one, other) => flatness(other) - flatness(one))) {
      if (across[a] === NO_NEIGHBOUR && across[b] === NO_NEIGHBOUR) [across[a], across[b]] = [b, a];
    }
  }
  return across;
}

/** Numbers each corner by its fan: the faces round a point that are joined. Two shells that touch share no fan. */
export function fansOf(across: Int32Array): { fans: Int32Array; count: number } {
  const fans = new Int32Array(across.length).fill(-1);
  const before = (corner: number) => across[nextCorner(nextCorner(corner))];
  const after = (corner: number) => (across[corner] === NO_NEIGHBOUR ? NO_NEIGHBOUR : nextCorner(across[corner]));
  let count = 0;
  for (let first = 0; first < fans.length; first++) {
    if (fans[first] >= 0) continue;
    fans[first] = count;
    for (const step of [before, after]) {
      for (let corner = step(first); corner !== NO_NEIGHBOUR && fans[corner] < 0; corner = step(corner))
        fans[corner] = count;
    }
    count++;
  }
  return { fans, count };
}
