import { InputError, quote } from "@crowdfarm/common";
import { cross, dot, magnitude, normalize, type Vec3, vec3At } from "@crowdfarm/geometry";
import type { Guide } from "../guide/guide.ts";
import { makeNearest, TriangleTree } from "../guide/nearest.ts";
import { normalizeAt } from "../turning.ts";
import { fansOf, joined, nextCorner, refined, woundAlike } from "./mesh.ts";

/** A place that goes with a surface: a + u (b - a) + v (c - a) on a face abc. */
export interface Spot {
  face: number;
  u: number;
  v: number;
}

/** A face has no area if the sine of its angles is under this. Single precision cannot tell which way it lies. */
const SLIVER = 1e-5;

/** Some guides as one mesh to walk on, in the shape that they have on one frame. Each face lies in one of theirs. */
export class Surface {
  /** The guides' names, and each face's index into them. */
  readonly names: string[];
  readonly guideOf: Uint16Array;
  readonly faces: Uint32Array;
  /** See `joined` and `fansOf`. */
  readonly across: Int32Array;
  readonly fans: Int32Array;
  readonly points: Float64Array;
  /** Of unit length, or 0 where there is no area. */
  readonly faceNormals: Float64Array;
  readonly fanNormals: Float64Array;
  readonly #parts: { guide: Guide; first: number; halves: number[] }[] = [];
  /** Each corner's, on the frame that the surface was made on. They weigh a fan's normals. */
  readonly #angles: Float32Array;
  #frame: number;

  /** It is cut until its edges are under `detail` metres, so that a coarse guide can hold a fine field. */
  constructor(guides: Guide[], frame: number, detail: number, names: string[] = []) {
    let first = 0;
    const meshes = guides.map((guide) => {
      const own = guide.pointsAt(frame);
      const { faces, halves } = refined(woundAlike(guide, own), own, detail);
      const renumbered = faces.map((point) => first + point);
      this.#parts.push({ guide, first, halves });
      first += own.length / 3 + halves.length / 2;
      return renumbered;
    });
    this.names = names;
    this.faces = Uint32Array.from(meshes.flat());
    this.guideOf = Uint16Array.from(meshes.flatMap((faces, guide) => Array(faces.length / 3).fill(guide)));
    this.points = new Float64Array(3 * first);
    this.#frame = frame;
    this.#pose();
    this.across = joined(this.faces, this.points);
    const { fans, count } = fansOf(this.across);
    this.fans = fans;
    this.faceNormals = new Float64Array(this.faces.length);
    this.fanNormals = new Float64Array(3 * count);
    this.#angles = Float32Array.from(this.faces, (_, corner) => {
      const [on, back] = [this.edgeAt(corner), this.edgeAt(nextCorner(nextCorner(corner)))];
      // A face that has no area yet may open later.
      return Math.max(SLIVER, Math.atan2(magnitude(cross(on, back)), -dot(on, back)));
    });
    this.#shade();
  }

  moveTo(frame: number): void {
    if (frame === this.#frame || this.#parts.every(({ guide }) => guide.piece.isStill)) return;
    this.#frame = frame;
    this.#pose();
    this.#shade();
  }

  hasArea(face: number): boolean {
    const normals = this.faceNormals;
    return normals[3 * face] !== 0 || normals[3 * face + 1] !== 0 || normals[3 * face + 2] !== 0;
  }

  pointAt(corner: number): Vec3 {
    return vec3At(this.points, 3 * this.faces[corner]);
  }

  /** From a corner to the next. */
  edgeAt(corner: number): Vec3 {
    const { points } = this;
    const from = 3 * this.faces[corner];
    const to = 3 * this.faces[nextCorner(corner)];
    return [points[to] - points[from], points[to + 1] - points[from + 1], points[to + 2] - points[from + 2]];
  }

  placeOf(spot: Spot): Vec3 {
    return mixed(this.points, this.faces, spot);
  }

  /** Smoothed, and of unit length. Where the surface has none, it is `otherwise`. */
  normalOf(spot: Spot, otherwise: Vec3 = [0, 1, 0]): Vec3 {
    const normal = mixed(this.fanNormals, this.fans, spot);
    return dot(normal, normal) > 1e-12 ? normalize(normal) : otherwise;
  }

  /** Its face's own, for what stays on one spot: on a coarse mesh the smoothed one leans. */
  flatNormalOf(spot: Spot): Vec3 {
    return this.hasArea(spot.face) ? vec3At(this.faceNormals, 3 * spot.face) : this.normalOf(spot);
  }

  /** Finds the spot nearest to a point, on one guide or on any. It holds until the surface moves. */
  finder(guide?: string): (point: Vec3) => Spot {
    const own = this.facesOf(guide);
    const corners = new Uint32Array(3 * own.length).map((_, at) => this.faces[3 * own[Math.floor(at / 3)] + (at % 3)]);
    const tree = new TriangleTree(this.points, corners);
    return (point) => {
      const { triangle, u, v } = tree.nearest(...point, makeNearest());
      return { face: own[triangle], u, v };
    };
  }

  /** Those that have an area, of one guide or of all. */
  facesOf(guide?: string): number[] {
    return [...this.guideOf.keys()].filter(
      (face) => this.hasArea(face) && (guide === undefined || this.names[this.guideOf[face]] === guide),
    );
  }

  #pose(): void {
    const { points } = this;
    for (const { guide, first, halves } of this.#parts) {
      const own = guide.pointsAt(this.#frame);
      points.set(own, 3 * first);
      for (let i = 0, at = 3 * first + own.length; i < halves.length; i += 2) {
        for (let axis = 0; axis < 3; axis++)
          points[at++] = (points[3 * (first + halves[i]) + axis] + points[3 * (first + halves[i + 1]) + axis]) / 2;
      }
    }
  }

  #shade(): void {
    const { faces, points, faceNormals, fanNormals, fans } = this;
    fanNormals.fill(0);
    for (let first = 0; first < faceNormals.length; first += 3) {
      const a = 3 * faces[first];
      const b = 3 * faces[first + 1];
      const c = 3 * faces[first + 2];
      let squares = 0;
      for (let axis = 0; axis < 3; axis++) {
        const i = axis === 2 ? 0 : axis + 1;
        const j = 3 - axis - i;
        faceNormals[first + axis] =
          (points[b + i] - points[a + i]) * (points[c + j] - points[a + j]) -
          (points[b + j] - points[a + j]) * (points[c + i] - points[a + i]);
        squares += (points[b + axis] - points[a + axis]) ** 2 + (points[c + axis] - points[a + axis]) ** 2;
      }
      normalizeAt(faceNormals, first, SLIVER * squares);
      for (let corner = first; corner < first + 3; corner++) {
        for (let axis = 0; axis < 3; axis++)
          fanNormals[3 * fans[corner] + axis] += this.#angles[corner] * faceNormals[first + axis];
      }
    }
    for (let at = 0; at < fanNormals.length; at += 3) normalizeAt(fanNormals, at, 0);
  }
}

/** Of the guides that a layer names, each of which must have somewhere to stand. */
export function surfaceOf(names: string[], guideOf: (name: string) => Guide, frame: number, detail: number): Surface {
  const surface = new Surface(names.map(guideOf), frame, detail, names);
  const empty = names.find((name) => surface.facesOf(name).length === 0);
  if (empty === undefined) return surface;
  throw new InputError(`the guide ${quote(empty)} has no area on frame ${frame}. Set tieFrame to one where it has`);
}

function mixed(vectors: Float64Array, corners: Uint32Array | Int32Array, { face, u, v }: Spot): Vec3 {
  const a = 3 * corners[3 * face];
  const b = 3 * corners[3 * face + 1];
  const c = 3 * corners[3 * face + 2];
  const w = 1 - u - v;
  return [
    w * vectors[a] + u * vectors[b] + v * vectors[c],
    w * vectors[a + 1] + u * vectors[b + 1] + v * vectors[c + 1],
    w * vectors[a + 2] + u * vectors[b + 2] + v * vectors[c + 2],
  ];
}
