// Runs Recast, and copies what it makes out of WebAssembly's memory.
import { InputError } from "@crowdfarm/common";
import { DEGREES } from "@crowdfarm/geometry";
import { type CompactHeightfield, loadRecast, type PolyMesh, type Recast } from "./recast.ts";
import { type Extent, TRIANGLE, upwardness } from "./triangles.ts";

/** Whom a mesh is for. Metres and degrees. */
export interface Build {
  radius: number;
  height: number;
  maxStep: number;
  maxSlope: number;
}

export interface Baked {
  /** Where a walker's centre can be. Their heights are right only at the corners. */
  triangles: Float64Array;
  /** Three for each triangle. Those that share a corner share its number. */
  vertices: Int32Array;
  /** The triangle beyond the edge that starts at each corner, or -1 for a wall. */
  neighbours: Int32Array;
  cellSize: number;
  /** The height of a triangle's ground at a place, to a voxel, or NaN at its very edge. */
  heightAt(triangle: number, x: number, z: number): number;
}

/** About two seconds' work. A larger extent takes larger cells. */
const MOST_CELLS = 3e6;
/** Recast keeps heights in 13 bits. */
const MOST_LEVELS = 8000;
const WALKABLE = 63;
const NO_NEIGHBOUR = 0x8000;
/** In cells: how far a wall may be straightened, and the areas below which a region is dropped or merged. */
const WALL_ERROR = 0.9;
const LEAST_REGION = 16;
const MERGED_REGION = 400;
const LONGEST_WALL = 80;

/** `blocks` are triangles that nobody walks on. `isOpen` closes off parts of the extent. */
export async function bake(
  surfaces: Float64Array,
  blocks: number[],
  { low, high }: Extent,
  { radius, height, maxStep, maxSlope }: Build,
  isOpen?: (x: number, z: number) => boolean,
): Promise<Baked> {
  const recast = await loadRecast();
  const all = new Float64Array(surfaces.length + blocks.length);
  all.set(surfaces);
  all.set(blocks, surfaces.length);
  let [bottom, top] = [all[1], all[1]];
  for (let at = 1; at < all.length; at += 3) [bottom, top] = [Math.min(bottom, all[at]), Math.max(top, all[at])];
  const cellSize = Math.max(radius / 2, Math.sqrt(((high[0] - low[0]) * (high[1] - low[1])) / MOST_CELLS));
  const cellHeight = Math.max(radius / 8, (top - bottom) / MOST_LEVELS);
  const [columns, rows] = [0, 1].map((axis) => Math.ceil((high[axis] - low[axis]) / cellSize));
  // Half a voxel down, so that rounding cannot put a flat floor on two levels.
  const origin = [low[0], bottom - cellHeight / 2, low[1]];
  const headroom = Math.ceil(height / cellHeight);
  // Recast takes a slope for steps, and its test for ledges looks one cell to either side.
  const climb = Math.ceil(Math.max(maxStep, 2 * cellSize * Math.tan(maxSlope * DEGREES)) / cellHeight - 1e-3);

  const count = all.length / TRIANGLE;
  const context = new recast.RecastBuildContext();
  const [corners, indices, areas] = [new recast.FloatArray(), new recast.IntArray(), new recast.UnsignedCharArray()];
  const [solid, open] = [recast.allocHeightfield(), recast.allocCompactHeightfield()];
  const [contours, mesh] = [recast.allocContourSet(), recast.allocPolyMesh()];
  try {
    corners.copy(Float32Array.from(all, (value, i) => value - origin[i % 3]));
    indices.copy(Int32Array.from({ length: 3 * count }, (_, i) => i));
    // Faces count whichever way they are wound, as they do for `stand`.
    const isLevel = (at: number) => Math.abs(upwardness(all, at)) >= Math.cos(maxSlope * DEGREES) - 1e-6;
    const isWalkable = (at: number) => at < surfaces.length && isLevel(at);
    areas.copy(Uint8Array.from({ length: count }, (_, i) => (isWalkable(TRIANGLE * i) ? WALKABLE : 0)));
    const size: [number, number, number] = [columns * cellSize, top - bottom + height, rows * cellSize];
    check(recast.createHeightfield(context, solid, columns, rows, [0, 0, 0], size, cellSize, cellHeight));
    check(recast.rasterizeTriangles(context, corners, 3 * count, indices, areas, count, solid, 1));
    recast.filterLowHangingWalkableObstacles(context, climb, solid);
    recast.filterLedgeSpans(context, headroom, climb, solid);
    recast.filterWalkableLowHeightSpans(context, headroom, solid);
    check(recast.buildCompactHeightfield(context, headroom, climb, solid, open));
    if (isOpen) close(recast, open, (column, row) => isOpen(low[0] + column * cellSize, low[1] + row * cellSize));
    check(recast.erodeWalkableArea(context, Math.ceil(radius / cellSize - 1e-3), open));
    check(recast.buildDistanceField(context, open));
    check(recast.buildRegions(context, open, 0, LEAST_REGION, MERGED_REGION));
    check(recast.buildContours(context, open, WALL_ERROR, LONGEST_WALL, contours));
    check(recast.buildPolyMesh(context, contours, 3, mesh));
    return copyOut(recast, open, mesh, origin, [cellSize, cellHeight, cellSize]);
  } finally {
    for (const held of [corners, indices, areas, context]) held.destroy();
    recast.freeHeightfield(solid);
    recast.freeCompactHeightfield(open);
    recast.freeContourSet(contours);
    recast.freePolyMesh(mesh);
  }
}

function check(succeeded: boolean): void {
  if (succeeded) return;
  throw new InputError("the set is too intricate for a navigation mesh. Name simpler pieces in the layer's `set`");
}

/** Read whole, since the bindings make an object for each. A cell is `index:24, count:8`; a span starts `y:16, region:16`. */
function voxelsOf({ Raw: { Module } }: Recast, open: CompactHeightfield) {
  const words = (first: unknown, count: number): Uint32Array => {
    const start = Module.getPointer(first) / 4;
    return Module.HEAPU32.slice(start, start + count);
  };
  return {
    columns: open.width(),
    cells: words(open.raw.get_cells(0), open.width() * open.height()),
    spans: words(open.raw.get_spans(0), 2 * open.spanCount()),
  };
}

function close(recast: Recast, open: CompactHeightfield, isOpen: (column: number, row: number) => boolean) {
  const { columns, cells } = voxelsOf(recast, open);
  cells.forEach((cell, i) => {
    if (cell >>> 24 === 0 || isOpen((i % columns) + 0.5, Math.floor(i / columns) + 0.5)) return;
    for (let span = 0; span < cell >>> 24; span++) open.raw.set_areas((cell & 0xffffff) + span, 0);
  });
}

function copyOut(recast: Recast, open: CompactHeightfield, mesh: PolyMesh, origin: number[], voxel: number[]): Baked {
  const count = mesh.npolys();
  // Recast winds the other way from NavMesh, so corners are read backwards. Each has three corners, then three neighbours.
  const read = (order: number[]) =>
    Int32Array.from({ length: 3 * count }, (_, i) => mesh.polys(6 * Math.floor(i / 3) + order[i % 3]));
  const vertices = read([2, 1, 0]);
  const regions = Uint16Array.from({ length: count }, (_, triangle) => mesh.regs(triangle));
  const { columns, cells, spans } = voxelsOf(recast, open);
  return {
    vertices,
    neighbours: read([4, 3, 5]).map((beyond) => (beyond & NO_NEIGHBOUR ? -1 : beyond)),
    triangles: Float64Array.from(
      { length: TRIANGLE * count },
      (_, i) => origin[i % 3] + voxel[i % 3] * mesh.verts(3 * vertices[Math.floor(i / 3)] + (i % 3)),
    ),
    cellSize: voxel[0],
    heightAt(triangle, x, z) {
      const cell = cells[Math.floor((z - origin[2]) / voxel[2]) * columns + Math.floor((x - origin[0]) / voxel[0])];
      for (let i = 0; i < cell >>> 24; i++) {
        const span = spans[2 * ((cell & 0xffffff) + i)];
        if (span >>> 16 === regions[triangle]) return origin[1] + voxel[1] * (span & 0xffff);
      }
      return Number.NaN;
    },
  };
}
