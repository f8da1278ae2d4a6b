import { InputError } from "@crowdfarm/common";
import { type Region, shapeRegion } from "../../regions/shape.ts";
import type { SolverInput } from "../../solver.ts";
import type { WalkParams } from "../plan.ts";
import { type Build, bake } from "./bake.ts";
import { Ground } from "./ground.ts";
import { NavMesh } from "./nav-mesh.ts";
import { type Extent, floorTriangles, trianglesOf } from "./triangles.ts";

export interface Terrain {
  mesh: NavMesh;
  ground: Ground;
  extent: Extent;
  build: Build;
}

/** In body radii: the least that a route may stray beyond all that the layer names, and the rim round a bare area. */
const DETOUR = 125;
const RIM = 10;
/** A foot may be this many steps above its walker, which on a stair is ahead of the body. */
const REACH = 1.4;

/** `named` is all that the layer names. With a `fence`, nobody leaves that. `blocks` are the triangles of obstacles. */
export async function buildTerrain(
  input: SolverInput<WalkParams>,
  build: Build,
  named: Region[],
  fence: Region | undefined,
  floorHeight: number,
  blocks: number[],
): Promise<Terrain> {
  const { set, area } = input.params;
  const names = set && new Set([...set, ...(area?.ground === undefined ? [] : [area.ground])]);
  const pieces = names ? [...names].map(input.setPiece) : input.set;
  const core = around(named, 0);
  const width = Math.min(core.high[0] - core.low[0], core.high[1] - core.low[1]);
  const mayDetour = !fence && (pieces.length > 0 || blocks.length > 0);
  const reach = around(named, mayDetour ? Math.max(DETOUR * build.radius, width / 2) : RIM * build.radius);
  const surfaces = Float64Array.from(
    pieces.length > 0 ? trianglesOf(pieces, reach) : floorTriangles(reach, floorHeight),
  );
  const extent = narrowed(reach, surfaces);
  if (!(extent.low[0] < extent.high[0] && extent.low[1] < extent.high[1])) {
    throw new InputError(
      "there is no walkable ground, since no set piece lies under the layer. Add one, or give the layer `set: []` for a flat floor",
    );
  }

  const excluded = (area?.exclude ?? []).flatMap((shape) => shapeRegion(shape) ?? []);
  const isOpen = (x: number, z: number) =>
    fence ? !Number.isNaN(fence.heightAt(x, z)) : excluded.every((region) => Number.isNaN(region.heightAt(x, z)));
  const baked = await bake(surfaces, blocks, extent, build, fence || excluded.length > 0 ? isOpen : undefined);
  if (baked.cellSize > build.radius && pieces.length > 0) {
    input.warn(
      `its ground is so large that gaps under ${(5 * baked.cellSize).toFixed(1)} m may count as closed. To use them, split the layer`,
    );
  }
  const ground = new Ground(surfaces, extent, REACH * Math.max(build.maxStep, build.radius));
  return { mesh: new NavMesh(baked, ground, extent), ground, extent, build };
}

function around(extents: Extent[], margin: number): Extent {
  const least = (axis: number) => extents.reduce((most, { low }) => Math.min(most, low[axis]), Infinity) - margin;
  const greatest = (axis: number) => extents.reduce((most, { high }) => Math.max(most, high[axis]), -Infinity) + margin;
  return { low: [least(0), least(1)], high: [greatest(0), greatest(1)] };
}

/** The part of an extent that the triangles span. */
function narrowed({ low, high }: Extent, triangles: Float64Array): Extent {
  const [xs, zs] = [0, 2].map((axis) => triangles.filter((_, i) => i % 3 === axis));
  const least = (values: Float64Array) => values.reduce((a, b) => Math.min(a, b), Infinity);
  const greatest = (values: Float64Array) => values.reduce((a, b) => Math.max(a, b), -Infinity);
  return {
    low: [Math.max(low[0], least(xs)), Math.max(low[1], least(zs))],
    high: [Math.min(high[0], greatest(xs)), Math.min(high[1], greatest(zs))],
  };
}
