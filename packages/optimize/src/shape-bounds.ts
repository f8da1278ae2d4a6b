// How far blend shapes can move a vertex, from their weights alone.
import { type Mesh, type Model, weightAt } from "@crowdfarm/character";
import type { Vec3 } from "@crowdfarm/geometry";

/** Gives the least and the most that a mesh's shapes add to a vertex, in any blend of a model's clips and expressions. */
export function offsetRanges({ skeleton, clips }: Model): (mesh: Mesh, vertex: number) => [low: Vec3, high: Vec3] {
  const places = (skeleton.shapes ?? []).map((_, shape) => weightAt(skeleton, shape));
  const isAnimated = places.map(() => false);
  /** The most that one key's positive weights come to, and its negative ones. */
  let [pushed, pulled] = [1, 0];
  for (const { poses } of places.length > 0 ? clips : []) {
    for (let key = 0; key < poses.length; key += skeleton.restPose.length) {
      const weights = places.map((at) => poses[key + at]);
      for (const [shape, weight] of weights.entries()) isAnimated[shape] ||= weight !== 0;
      pushed = Math.max(
        pushed,
        weights.reduce((sum, weight) => sum + Math.max(0, weight), 0),
      );
      pulled = Math.max(
        pulled,
        weights.reduce((sum, weight) => sum - Math.min(0, weight), 0),
      );
    }
  }
  return ({ shapes = [] }, vertex) => {
    const [low, high]: Vec3[] = [
      [0, 0, 0],
      [0, 0, 0],
    ];
    for (let axis = 0; axis < 3; axis++) {
      let [least, most] = [0, 0];
      for (const { shape, offsets } of shapes) {
        const offset = offsets[3 * vertex + axis];
        if (isAnimated[shape]) [least, most] = [Math.min(least, offset), Math.max(most, offset)];
        // Expressions may all be on at once.
        else (offset < 0 ? low : high)[axis] += offset;
      }
      low[axis] += pushed * least - pulled * most;
      high[axis] += pushed * most - pulled * least;
    }
    return [low, high];
  };
}

/**
 * Bounds how far any vertex of some meshes differs between two sets of weights. With differences w and offsets d, it is
 * at most Σ |w_s| |d_s|; and, summing by parts, at most Σ |w_0 + … + w_s| |d_s - d_s+1|. The first suits expressions,
 * and the second the frames of a geometry cache, each of which is near the next.
 */
export class ShapeGap {
  readonly #sizes: Float64Array;
  readonly #steps: Float64Array;

  constructor(meshes: Mesh[], shapeCount: number) {
    const count = meshes.some(({ shapes }) => shapes?.length) ? shapeCount : 0;
    this.#sizes = new Float64Array(count);
    this.#steps = new Float64Array(count);
    for (const { shapes = [] } of meshes) {
      const offsetsOf = new Map(shapes.map(({ shape, offsets }) => [shape, offsets]));
      for (let shape = 0; shape < count; shape++) {
        this.#sizes[shape] = Math.max(this.#sizes[shape], furthest(offsetsOf.get(shape), undefined));
        this.#steps[shape] = Math.max(this.#steps[shape], furthest(offsetsOf.get(shape), offsetsOf.get(shape + 1)));
      }
    }
  }

  /** In metres. */
  between(own: Float32Array, ownAt: number, other: Float32Array, otherAt: number): number {
    let direct = 0;
    let byParts = 0;
    let running = 0;
    for (let shape = 0; shape < this.#sizes.length; shape++) {
      const difference = own[ownAt + shape] - other[otherAt + shape];
      running += difference;
      direct += Math.abs(difference) * this.#sizes[shape];
      byParts += Math.abs(running) * this.#steps[shape];
    }
    return Math.min(direct, byParts);
  }
}

/** The furthest apart that two shapes put any vertex. One that is absent moves none. */
function furthest(a: Float32Array | undefined, b: Float32Array | undefined): number {
  let most = 0;
  for (let at = 0; at < ((a ?? b)?.length ?? 0); at += 3) {
    let squared = 0;
    for (let i = at; i < at + 3; i++) squared += ((a?.[i] ?? 0) - (b?.[i] ?? 0)) ** 2;
    most = Math.max(most, squared);
  }
  return Math.sqrt(most);
}
