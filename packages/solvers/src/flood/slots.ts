// The places at which agents come into a flood. Each stands for a cube of fluid.
import { InputError } from "@crowdfarm/common";
import { addScaled, cross, normalize, subtract, type Vec3 } from "@crowdfarm/geometry";
import type { Region } from "../regions/shape.ts";
import type { FloodParams } from "./plan.ts";
import type { Walls } from "./walls.ts";

export interface Space {
  walls: Walls;
  /** Metres: from one slot to the next, and from a slot to any wall. */
  pitch: number;
  radius: number;
}

/** Slots on one level that are worth trying. */
const MOST_SLOTS = 4e6;
/** Metres within which the shell of a solid is looked for. */
const LARGEST_SOLID = 1000;
const OUTWARDS: Vec3[] = [
  [0, 1, 0],
  [1, 0, 0],
  [-1, 0, 0],
  [0, 0, 1],
  [0, 0, -1],
];
/** Metres past one face at which the next is looked for, and how many are. */
const PAST = 1e-4;
const MOST_FACES = 32;

/**
 * Whether a way from a place comes to have left more shells than it entered. Models have inner faces, so the first may
 * not tell. Upwards, any that it leaves will do: a roof is often a slab of its own, on walls that are open at the top.
 */
function leavesShell(walls: Walls, place: Vec3, way: Vec3): boolean {
  const span = addScaled([0, 0, 0], way, LARGEST_SOLID);
  for (let faces = 0, depth = 0, from = place; faces < MOST_FACES; faces++) {
    const share = walls.cast(...from, ...span);
    if (share === 1) break;
    depth += walls.struck.isBack ? -1 : 1;
    if (depth < 0 || (way[1] > 0 && walls.struck.isBack)) return true;
    from = addScaled(from, way, share * LARGEST_SOLID + PAST);
  }
  return false;
}

/** Meshes may be open, so a solid is whatever has a shell above a place and on all four sides of it. */
function isFree({ walls, radius }: Space, place: Vec3): boolean {
  return !walls.isNear(...place, radius) && !OUTWARDS.every((way) => leavesShell(walls, place, way));
}

/** The middles of as many equal steps as fit in a length, from its own middle. */
function stepsAcross(length: number, pitch: number): number[] {
  const count = Math.max(1, Math.floor(length / pitch + 1e-9));
  return Array.from({ length: count }, (_, i) => (i - (count - 1) / 2) * pitch);
}

function checkSize(field: string, width: number, length: number, pitch: number): void {
  if ((width * length) / pitch ** 2 > MOST_SLOTS)
    throw new InputError(`${field} is too large for a flood of this spacing. Make it smaller, or raise the spacing`);
}

/** The foot of each column over a region. */
export function columnsOf({ low, high, heightAt }: Region, pitch: number): Vec3[] {
  checkSize("the area", high[0] - low[0], high[1] - low[1], pitch);
  const [xs, zs] = [0, 1].map((i) => stepsAcross(high[i] - low[i], pitch).map((step) => (low[i] + high[i]) / 2 + step));
  return xs.flatMap((x) => zs.map((z): Vec3 => [x, heightAt(x, z), z])).filter(([, y]) => !Number.isNaN(y));
}

/** At most `count`, level by level. Those on the last level are drawn at random. */
export function bodySlots(space: Space, columns: Vec3[], depth: number, count: number, random: (id: number) => number) {
  const { walls, pitch } = space;
  const order = columns.map((foot, i) => ({ foot, rank: random(i), isOpen: false })).sort((a, b) => a.rank - b.rank);
  const slots: Vec3[] = [];
  for (let level = 0; level < Math.max(1, Math.floor(depth / pitch + 1e-9)) && slots.length < count; level++) {
    for (const column of order) {
      const [x, foot, z] = column.foot;
      const slot: Vec3 = [x, foot + (level + 0.5) * pitch, z];
      // A column ends at a ceiling.
      if (column.isOpen && walls.cast(...slot, 0, -pitch, 0) < 1) column.rank = -1;
      if (column.rank < 0 || !isFree(space, slot)) continue;
      column.isOpen = true;
      if (slots.push(slot) === count) break;
    }
  }
  // Neighbours in space are then neighbours in memory.
  return slots.sort((a, b) => a[2] - b[2] || a[0] - b[0]);
}

/** Those of a source's gate that can be seen from its middle, lowest first. */
export function gateSlots(space: Space, { position, size, direction }: FloodParams["sources"][number], field: string) {
  const { walls, pitch } = space;
  checkSize(field, size[0], size[1], pitch);
  const ahead = normalize(direction);
  const across: Vec3 = Math.hypot(ahead[0], ahead[2]) > 1e-6 ? normalize(cross([0, 1, 0], ahead)) : [1, 0, 0];
  const upwards = cross(ahead, across);
  const rows = stepsAcross(size[1], pitch);
  const middle = addScaled(position, [0, 1, 0], (rows.length * pitch * upwards[1]) / 2);
  return rows
    .flatMap((up) => stepsAcross(size[0], pitch).map((side) => addScaled(addScaled(middle, upwards, up), across, side)))
    .filter((slot) => isFree(space, slot) && walls.cast(...middle, ...subtract(slot, middle)) === 1);
}
