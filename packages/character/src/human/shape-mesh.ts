import { remembering } from "@crowdfarm/common";
import type { Vec3 } from "@crowdfarm/geometry";
import type { Mesh } from "../model.ts";
import { withNormalsByIndex } from "../normals.ts";
import { EXPRESSIONS } from "../recipe/recipe.ts";
import { firstEqual } from "../weld.ts";
import type { Shape, Weights } from "./loft.ts";
import { SURFACES } from "./materials.ts";

/** Hems and soles keep their edges, and all else is smooth. The coarse levels bend further from face to face. */
const CREASE_DEGREES = [70, 80, 100, 125];

/** One for each surface that has faces. `scale` takes shapes from the size at which they were drawn to the body's own. */
export function meshesOf(shapes: Shape[], jointNames: string[], scale: number, level: number): Mesh[] {
  return SURFACES.flatMap((surface, material) => {
    const own = shapes.filter((shape) => shape.surface === surface);
    const mesh = { material, ...joined(own, jointNames, scale) };
    return mesh.indices.length > 0 ? withNormalsByIndex(mesh, CREASE_DEGREES[level]) : [];
  });
}

/** Shapes stay apart even where they touch. */
function joined(shapes: Shape[], jointNames: string[], scale: number): Omit<Mesh, "material" | "normals"> {
  const pulls: Weights[] = [];
  const starts = shapes.map(({ rings, weightsAt }) => {
    const start = pulls.length;
    for (const ring of rings) for (const point of ring) pulls.push(weightsAt(point));
    return start;
  });
  const positions = new Float32Array(3 * pulls.length);
  const owners = new Uint32Array(pulls.length);
  shapes.forEach(({ rings }, i) => {
    writePoints(rings, scale, positions, 3 * starts[i]);
    owners.fill(i, starts[i], starts[i + 1]);
  });
  const first = firstEqual(pulls.length, [positions, owners]);
  const corners: number[] = [];
  for (const [i, shape] of shapes.entries()) addTriangles(shape, starts[i], first, corners);

  const moves = (shapes.some(({ expressions }) => expressions) ? EXPRESSIONS : []).map((name, shape) => {
    const offsets = positions.slice();
    for (const [i, { expressions }] of shapes.entries()) {
      if (expressions) writePoints(expressions[name], scale, offsets, 3 * starts[i]);
    }
    for (let at = 0; at < offsets.length; at++) offsets[at] -= positions[at];
    return { shape, offsets };
  });
  const mesh = { positions, indices: new Uint32Array(corners), ...skinOf(pulls, jointNames) };
  return moves.length > 0 ? { ...mesh, shapes: moves } : mesh;
}

function skinOf(pulls: Weights[], jointNames: string[]): Pick<Mesh, "influences" | "joints" | "weights"> {
  const influences = pulls.reduce((most, pull) => Math.max(most, pull.length), 1);
  const joints = new Uint16Array(pulls.length * influences);
  const weights = new Float32Array(joints.length);
  const jointOf = remembering((name: string) => jointNames.indexOf(name));
  for (let point = 0; point < pulls.length; point++) {
    for (let slot = 0; slot < pulls[point].length; slot++) {
      joints[point * influences + slot] = jointOf(pulls[point][slot][0]);
      weights[point * influences + slot] = pulls[point][slot][1];
    }
  }
  return { influences, joints, weights };
}

/** To a micrometre, so that the points of a closed end are one. */
function writePoints(rings: Vec3[][], scale: number, out: Float32Array, from: number): void {
  let at = from;
  for (const ring of rings) {
    for (const point of ring) for (let i = 0; i < 3; i++) out[at++] = Math.round(point[i] * scale * 1e6) / 1e6;
  }
}

/** Two for each cell between rings, less those that have no area. `first` tells points that are one. */
function addTriangles({ rings, isOpen }: Shape, start: number, first: Uint32Array, corners: number[]): void {
  const width = rings[0].length;
  const add = (a: number, b: number, c: number) => {
    if (a !== b && b !== c && c !== a) corners.push(a, b, c);
  };
  for (let row = start; row < start + (rings.length - 1) * width; row += width) {
    for (let column = 0; column < (isOpen ? width - 1 : width); column++) {
      const a = row + column;
      const b = row + ((column + 1) % width);
      add(first[a], first[b], first[b + width]);
      add(first[a], first[b + width], first[a + width]);
    }
  }
}
