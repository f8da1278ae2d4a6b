import type { SetPiece } from "@crowdfarm/crowd";
import { addScaled, cross, dot, normalize, subtract, type Vec3, vec3At } from "@crowdfarm/geometry";
import { makeNearest, type Nearest, TriangleTree } from "./nearest.ts";
import { type Topology, topologyOf } from "./topology.ts";

/** A place that goes with a guide: `height` metres along the normal from a + u (b - a) + v (c - a) on a triangle abc. */
export interface Tie {
  triangle: number;
  u: number;
  v: number;
  height: number;
}

/** Solvers step from one frame to the next, and look back at the one where things were tied. */
const KEPT_FRAMES = 4;

/** A set piece as one surface of constant topology. Frames are the layer's, and may lie between whole ones. */
export class Guide implements Omit<Topology, "vertices"> {
  readonly piece: SetPiece;
  readonly triangles: Uint32Array;
  readonly materials: Uint16Array;
  readonly neighbours: Int32Array;
  readonly #vertices: Uint32Array;
  readonly #kept = new Map<number, Float32Array>();
  #tree: { boxes: TriangleTree; points: Float32Array } | undefined;

  constructor(piece: SetPiece) {
    this.piece = piece;
    ({
      vertices: this.#vertices,
      triangles: this.triangles,
      materials: this.materials,
      neighbours: this.neighbours,
    } = topologyOf(piece.model));
  }

  /** In the world, three floats a point. The array is never changed. */
  pointsAt(frame: number): Float32Array {
    const moment = this.piece.isStill ? 0 : frame;
    const points = this.#kept.get(moment) ?? this.#pose(moment);
    this.#kept.delete(moment);
    this.#kept.set(moment, points);
    if (this.#kept.size > KEPT_FRAMES) this.#kept.delete(this.#kept.keys().next().value as number);
    return points;
  }

  /** Within `reach`, or else on the triangle -1. It is quick while the frame stays the same. */
  nearest(frame: number, x: number, y: number, z: number, out = makeNearest(), reach?: number): Nearest {
    const points = this.pointsAt(frame);
    this.#tree ??= { boxes: new TriangleTree(points, this.triangles), points };
    if (this.#tree.points !== points) this.#tree.boxes.moveTo(points);
    this.#tree.points = points;
    return this.#tree.boxes.nearest(x, y, z, out, reach);
  }

  /** Over the nearest place on a frame. */
  tie(point: Vec3, frame: number): Tie {
    const { triangle, u, v, x, y, z } = this.nearest(frame, ...point);
    return { triangle, u, v, height: dot(subtract(point, [x, y, z]), this.normalOf(triangle, frame)) };
  }

  placeOf({ triangle, u, v, height }: Tie, frame: number): Vec3 {
    const [a, ab, ac] = this.#edges(triangle, frame);
    return addScaled(addScaled(addScaled(a, ab, u), ac, v), this.normalOf(triangle, frame), height);
  }

  /** Of unit length, or 0 for a triangle with no area. */
  normalOf(triangle: number, frame: number): Vec3 {
    const [, ab, ac] = this.#edges(triangle, frame);
    const normal = cross(ab, ac);
    return dot(normal, normal) > 0 ? normalize(normal) : [0, 0, 0];
  }

  #edges(triangle: number, frame: number): [a: Vec3, ab: Vec3, ac: Vec3] {
    const points = this.pointsAt(frame);
    const [a, b, c] = [0, 1, 2].map((corner) => vec3At(points, 3 * this.triangles[3 * triangle + corner]));
    return [a, subtract(b, a), subtract(c, a)];
  }

  #pose(frame: number): Float32Array {
    const whole = Math.floor(frame);
    const points = new Float32Array(3 * this.#vertices.length);
    let [point, first] = [0, 0];
    for (const { positions } of this.piece.meshes(whole, frame - whole)) {
      for (; 3 * this.#vertices[point] < first + positions.length; point++) {
        for (let axis = 0; axis < 3; axis++)
          points[3 * point + axis] = positions[3 * this.#vertices[point] - first + axis];
      }
      first += positions.length;
    }
    return points;
  }
}
