import type { Vec3 } from "@crowdfarm/geometry";
import type { Mesh } from "../model.ts";
import { withNormals } from "../normals.ts";
import { EXPRESSIONS } from "../recipe/recipe.ts";
import { firstEqual } from "../weld.ts";
import type { Shape } from "./loft.ts";
import { SURFACES } from "./materials.ts";

/** Hems and soles keep their edges, and all else is smooth. The coarse levels bend further from face to face. */
const CREASE_DEGREES = [70, 80, 100, 125];

/** `scale` takes the shape from the size at which it was drawn to the body's own. */
export function meshOf(shape: Shape, jointNames: string[], scale: number, level: number): Mesh {
  const { surface, rings, weightsAt, expressions } = shape;
  const points = rings.flat();
  // To a micrometre, so that the points of a closed end are one.
  const flatten = (list: Vec3[]) =>
    new Float32Array(list.length * 3).map((_, i) => Math.round(list[Math.floor(i / 3)][i % 3] * scale * 1e6) / 1e6);
  const positions = flatten(points);

  const pulls = points.map(weightsAt);
  const influences = Math.max(...pulls.map((weights) => weights.length));
  const joints = new Uint16Array(points.length * influences);
  const weights = new Float32Array(joints.length);
  pulls.forEach((pull, point) => {
    pull.forEach(([joint, weight], slot) => {
      joints[point * influences + slot] = jointNames.indexOf(joint);
      weights[point * influences + slot] = weight;
    });
  });

  const shapes = EXPRESSIONS.flatMap((name, index) => {
    const offsets = expressions && flatten(expressions[name].flat()).map((value, i) => value - positions[i]);
    return offsets?.some((offset) => offset !== 0) ? { shape: index, offsets } : [];
  });
  const indices = trianglesOf(shape, firstEqual(points.length, [positions]));
  const mesh = { material: SURFACES.indexOf(surface), positions, indices, influences, joints, weights };
  return withNormals(shapes.length > 0 ? { ...mesh, shapes } : mesh, CREASE_DEGREES[level]);
}

/** Two for each cell between rings, less those that have no area. `first` tells points that are one. */
function trianglesOf({ rings, isOpen }: Shape, first: Uint32Array): Uint32Array {
  const width = rings[0].length;
  const corners: number[] = [];
  const add = (...triangle: number[]) => {
    const [a, b, c] = triangle.map((point) => first[point]);
    if (a !== b && b !== c && c !== a) corners.push(a, b, c);
  };
  for (let row = 0; row < first.length - width; row += width) {
    for (let column = 0; column < (isOpen ? width - 1 : width); column++) {
      const [a, b] = [row + column, row + ((column + 1) % width)];
      add(a, b, b + width);
      add(a, b + width, a + width);
    }
  }
  return Uint32Array.from(corners);
}
