// How far blend shapes can move a vertex, from their weights alone.
import { type Mesh, type Model, weightAt } from "@crowdfarm/character";

/** Writes the least and the most that a mesh's shapes add to a vertex, in any blend of a model's clips and expressions. */
export function offsetRanges({ skeleton, clips }: Model): (mesh: Mesh, vertex: number, out: Float64Array) => void {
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
  return ({ shapes = [] }, vertex, out) => {
    out.fill(0);
    for (let axis = 0; axis < 3; axis++) {
      let least = 0;
      let most = 0;
      for (const { shape, offsets } of shapes) {
        const offset = offsets[3 * vertex + axis];
        // Expressions may all be on at once.
        if (!isAnimated[shape]) out[offset < 0 ? axis : 3 + axis] += offset;
        else if (offset < least) least = offset;
        else if (offset > most) most = offset;
      }
      out[axis] += pushed * least - pulled * most;
      out[3 + axis] += pushed * most - pulled * least;
    }
  };
}

/** Two floats a blend shape: the most that it moves a vertex of some meshes, and the most that it differs from the next. */
export function shapeGaps(meshes: Mesh[], shapeCount: number): Float32Array {
  const gaps = new Float32Array(2 * shapeCount);
  for (const { shapes = [] } of meshes) {
    const offsetsOf = new Map(shapes.map(({ shape, offsets }) => [shape, offsets]));
    for (let shape = 0; shape < shapeCount; shape++) {
      gaps[2 * shape] = Math.max(gaps[2 * shape], furthest(offsetsOf.get(shape), undefined));
      gaps[2 * shape + 1] = Math.max(gaps[2 * shape + 1], furthest(offsetsOf.get(shape), offsetsOf.get(shape + 1)));
    }
  }
  return gaps;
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
