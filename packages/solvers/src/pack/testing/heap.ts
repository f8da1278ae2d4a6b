import { boxModel } from "@crowdfarm/character";
import { makeRandom } from "@crowdfarm/common";
import { Guide } from "../../guide/guide.ts";
import { Neighbours } from "../../neighbours.ts";
import { piece } from "../../testing/bodies.ts";
import { fillGuide } from "../fill.ts";
import { solidOf } from "../solid.ts";

/** Spheres of about 0.3 m as `pack` scatters them in a box that they fill, and the arguments of a step there. */
export function heapOf(count: number, fill = "volume", room = 1.02) {
  const random = makeRandom(0, "heap");
  const radiusOf = random("radius");
  const radii = Float32Array.from({ length: count }, (_, sphere) => 0.28 + 0.04 * radiusOf(sphere));
  const side = Math.cbrt((room * count * (4 / 3) * Math.PI * 0.3 ** 3) / 0.55 / 8);
  const guide = new Guide(piece(boxModel([2 * side, 4 * side, side])));
  const { centres, shape, thickness } = fillGuide(guide, 0, { count, fill }, 0.3, random("position"));
  return { centres, radii, step: [guide, 0, solidOf(guide, 0, shape), thickness] as const };
}

/** In metres: added up over every pair, and the deepest. */
export function overlapOf(centres: Float64Array, radii: Float32Array) {
  const reach = 2 * radii.reduce((a, b) => Math.max(a, b));
  const neighbours = new Neighbours(centres, reach);
  let [sum, most] = [0, 0];
  for (let a = 0; a < radii.length; a++) {
    for (const b of neighbours.found.subarray(0, neighbours.near(a, reach))) {
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) squared += (centres[3 * a + axis] - centres[3 * b + axis]) ** 2;
      const depth = Math.max(0, radii[a] + radii[b] - Math.sqrt(squared));
      sum += depth / 2;
      most = Math.max(most, depth);
    }
  }
  return { sum, most };
}
