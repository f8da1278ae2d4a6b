// Where the members of a party belong: abreast while they walk, and in a ring while they stand.
import { clamp, shortestTurn } from "@crowdfarm/geometry";
import type { Bodies } from "../motion/bodies.ts";
import type { NavMesh } from "../terrain/nav-mesh.ts";
import type { Target } from "../terrain/navigator.ts";

/** In body radii: between those abreast, between rows, and between neighbours in a ring. */
const ABREAST = 3.3;
const ROW = 4.5;
const IN_RING = 4.6;
const WIDEST_ROW = 3;
/** In body radii: how far beyond its place a follower aims. */
const LEAD = 9;
/** Metres. A leader whose sight has shrunk to this is in a crush, and the others go behind it. */
const CRUSH = 1.3;

/** The mesh's place at an offset from another, or short of it at a wall. Returns the share of the offset. */
export function reach(mesh: NavMesh, from: Target, offsetX: number, offsetZ: number, out: Target): number {
  const share = mesh.cast(from.triangle, from.x, from.z, offsetX, offsetZ);
  const kept = share < 1 ? 0.9 * share : 1;
  if (share < 1) mesh.cast(from.triangle, from.x, from.z, kept * offsetX, kept * offsetZ);
  out.x = from.x + kept * offsetX;
  out.z = from.z + kept * offsetZ;
  out.triangle = mesh.reached;
  return share;
}

/** Metres to the leader's right and behind it, for a party that has room. */
export function placeInRows(rank: number, radius: number): [right: number, behind: number] {
  return [[0, 1, -1][rank % WIDEST_ROW] * ABREAST * radius, Math.floor(rank / WIDEST_ROW) * ROW * radius];
}

/** Finds what a follower should make for. Returns how many metres it is behind its place. */
export function follow(
  bodies: Bodies,
  mesh: NavMesh,
  members: number[],
  rank: number,
  at: Target,
  out: Target,
): number {
  const { x, z, forwardX, forwardZ, radius, sight, size } = bodies;
  const leader = members[0];
  const body = members[rank];
  const aheadX = forwardX[leader];
  const aheadZ = forwardZ[leader];
  const rightOf = (member: number) => (z[member] - at.z) * aheadX - (x[member] - at.x) * aheadZ;
  // Each keeps the side that it is on, so that nobody cuts across.
  const own = rightOf(body);
  const row = Math.floor(rank / WIDEST_ROW);
  const mates = Math.min(WIDEST_ROW, members.length - row * WIDEST_ROW);
  let order = 0;
  let leaderOrder = 0;
  for (let mate = row * WIDEST_ROW; mate < row * WIDEST_ROW + mates; mate++) {
    if (rightOf(members[mate]) < own) order++;
    if (rightOf(members[mate]) < 0) leaderOrder++;
  }
  let right = (order - (row === 0 ? leaderOrder : (mates - 1) / 2)) * ABREAST * radius[leader];
  let behind = row * ROW * radius[leader];
  const lead = LEAD * radius[leader];
  const isNarrow = reach(mesh, at, lead * aheadX - right * aheadZ, lead * aheadZ + right * aheadX, out) < 1;
  if (isNarrow || sight[leader] < CRUSH * size) {
    right = 0;
    behind = rank * ROW * radius[leader];
  }
  const along = (x[body] - at.x) * aheadX + (z[body] - at.z) * aheadZ;
  const beyond = clamp(along, -behind, 2 * lead) + lead;
  reach(mesh, at, beyond * aheadX - right * aheadZ, beyond * aheadZ + right * aheadX, out);
  return -behind - along;
}

export function ringRadius(count: number, radius: number): number {
  return count < 2 ? 0 : (IN_RING * radius) / (2 * Math.sin(Math.PI / count));
}

/** Evenly spaced angles about a centre, one for each member, as near as can be to where they are. */
export function ringAngles({ x, z }: Bodies, members: number[], centre: Target): number[] {
  const angles = members.map((body) => Math.atan2(x[body] - centre.x, z[body] - centre.z));
  const order = [...angles.keys()].sort((a, b) => angles[a] - angles[b]);
  const even = angles.map((_, member) => (2 * Math.PI * order.indexOf(member)) / members.length);
  const offsets = angles.map((angle, member) => angle - even[member]);
  const mean = offsets.reduce((sum, offset) => sum + shortestTurn(offset - offsets[0]), 0) / members.length;
  return even.map((angle) => angle + offsets[0] + mean);
}
