import { InputError, quote, type Stream } from "@crowdfarm/common";
import type { Guide } from "../guide/guide.ts";
import { sidesOf } from "./lattice.ts";
import type { PackParams } from "./plan.ts";
import { type Solid, type SolidShape, solidOf } from "./solid.ts";

/** The share of space that the spheres take. Random spheres jam at 0.64, and these must still flow. */
const PACKING = 0.55;
/** Enough to measure a volume to a few parts in a thousand. */
const SAMPLES = 200_000;
/** A small guide gets this many cells in its box, for the sake of its thin parts, but none finer than half a radius. */
const CELLS = 20_000;
const RADII_A_CELL = 4;

export interface Filling {
  shape: SolidShape;
  /** The deepest that a centre may lie. */
  thickness: number;
  /** Three floats an agent. They are spread evenly, and still overlap. */
  centres: Float64Array;
  /** At least 1: by how much the spheres must grow to fill the space, so that the flow opens no holes. */
  growth: number;
}

/** `radius` is that of a sphere of the agents' mean volume. */
export function fillGuide(guide: Guide, frame: number, params: PackParams, radius: number, random: Stream): Filling {
  const { count, fill } = params;
  const fine = Math.cbrt(sidesOf(guide.pointsAt(frame)).reduce((volume, side) => volume * (side + radius), 1) / CELLS);
  const cellFor = (own: number) => Math.min(RADII_A_CELL * own, Math.max(fine, own / 2));
  let shape: SolidShape = { cell: cellFor(radius), reach: params.thickness ?? Number.POSITIVE_INFINITY };
  let solid = solidOf(guide, frame, shape);
  if (solid.nodes.length === 0) {
    if (fill === "volume")
      throw new InputError(`the guide ${quote(params.guide)} encloses nothing. Close it, or use fill: shell`);
    shape = { ...shape, slab: params.thickness ?? 2 * radius };
    solid = solidOf(guide, frame, shape);
  }

  const each = ((4 / 3) * Math.PI * radius ** 3) / PACKING;
  const cells = cellsWithin(solid, shape.reach);
  const volumeOfSample = (cells.length * solid.lattice.cell ** 3) / SAMPLES;
  const depths = Float32Array.from(scatter(solid, cells, SAMPLES, shape.reach, random).depths).sort();
  const most = Math.floor((depths.length * volumeOfSample) / each);
  if (count > most) {
    const more = params.thickness === undefined ? "enlarge the guide" : "raise the thickness";
    throw new InputError(
      `${count} agents cannot fit in ${quote(params.guide)}, which holds ${most} of radius ${Number(radius.toPrecision(3))} m. Lower the count or the radius, or ${more}`,
    );
  }
  const needed = depths[Math.min(depths.length - 1, Math.ceil((count * each) / volumeOfSample))];
  const thickness = fill === "shell" && !shape.slab ? (params.thickness ?? Math.max(radius, needed)) : shape.reach;
  const volume = depths.filter((depth) => depth <= thickness).length * volumeOfSample;
  const growth = Math.max(1, Math.cbrt(volume / (count * each)));
  const centres = evenly(solid, count, thickness, random);
  return { shape: { ...shape, cell: cellFor(radius * growth), reach: thickness }, thickness, centres, growth };
}

/** The lowest nodes of the cells that reach from the surface to a depth, in the lattice's order. */
function cellsWithin(solid: Solid, deepest: number): Uint32Array {
  return Uint32Array.from(solid.nodes)
    .filter((node) => solid.reaches(node, deepest))
    .sort();
}

/** Deals `tries` random points among the cells, and keeps those within the depth. */
function scatter(solid: Solid, cells: Uint32Array, tries: number, deepest: number, random: Stream) {
  const { lattice } = solid;
  const [points, depths, point]: number[][] = [[], [], []];
  for (let i = 0; i < tries && cells.length > 0; i++) {
    const node = cells[Math.floor(((i + random(i, 3)) * cells.length) / tries)];
    for (let axis = 0; axis < 3; axis++)
      point[axis] = lattice.coordinateOf(node, axis) + lattice.cell * random(i, axis);
    const depth = solid.depthAt(point, 0);
    if (!(depth >= 0 && depth <= deepest)) continue;
    points.push(point[0], point[1], point[2]);
    depths.push(depth);
  }
  return { points, depths };
}

function evenly(solid: Solid, count: number, deepest: number, random: Stream): Float64Array {
  const cells = cellsWithin(solid, deepest);
  let [tries, found] = [count, 0];
  let points: number[] = [];
  while (found < count) {
    if (found > 0) tries = Math.ceil((1.02 * tries * count) / found);
    else tries *= 2;
    ({ points } = scatter(solid, cells, tries, deepest, random));
    found = points.length / 3;
  }
  const centres = new Float64Array(3 * count);
  for (let agent = 0; agent < count; agent++) {
    const at = 3 * Math.floor((agent * found) / count);
    for (let axis = 0; axis < 3; axis++) centres[3 * agent + axis] = points[at + axis];
  }
  return centres;
}
