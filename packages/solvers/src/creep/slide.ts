// Moves a spot over a surface in a straight line, as if each face that it enters were unfolded to lie flat.
import { addScaled, clamp, cross, dot, normalize, scaled, subtract, type Vec3, vec3At } from "@crowdfarm/geometry";
import { NO_NEIGHBOUR } from "../guide/topology.ts";
import { tangentTo, transported } from "../turning.ts";
import { nextCorner } from "./mesh.ts";
import type { Spot, Surface } from "./surface.ts";

/** Edges crossed without getting anywhere, round a point or through faces of no area, before a spot stays put. */
const MOST_STALLS = 64;
/** What a border counts for, so that a spot soon gives up in a corner. */
const BORDER_STALLS = 4;
/** Metres. */
const NOWHERE = 1e-9;

/** A place on the edge that starts at a corner. */
interface Crossing {
  corner: number;
  share: number;
}

/**
 * `direction` is a unit vector across the unit vector `normal`, which is about the surface's own. At a border the spot
 * goes along it, and the result is the direction away from it.
 */
export function slide(surface: Surface, spot: Spot, direction: Vec3, normal: Vec3, metres: number): Vec3 | undefined {
  if (!(metres > NOWHERE) || !leaveSliver(surface, spot)) return;
  const flat = vec3At(surface.faceNormals, 3 * spot.face);
  let way = tangentTo(flat, transported(direction, normal, flat));
  let left = metres;
  let entry = -1;
  let away: Vec3 | undefined;
  for (let stalls = 0; stalls < MOST_STALLS && left > NOWHERE; ) {
    const { corner, gone } = advance(surface, spot, way, left, entry);
    if (corner < 0) break;
    left -= gone;
    if (gone < 1e-3 * metres) stalls += gone > NOWHERE ? 0.01 : 1;

    const edge = normalize(surface.edgeAt(corner));
    const along = clamp(dot(way, edge), -1, 1);
    const share = corner % 3 === 0 ? spot.u : corner % 3 === 1 ? spot.v : 1 - spot.u - spot.v;
    const beyond = crossed(surface, { corner, share });
    if (!beyond) {
      away = addScaled(away ?? [0, 0, 0], inwardFrom(surface, corner), 1);
      stalls += BORDER_STALLS;
      way = scaled(edge, along < 0 ? -1 : 1);
      left *= Math.abs(along);
      entry = corner;
      continue;
    }
    putOnEdge(spot, beyond);
    entry = beyond.corner;
    way = tangentTo(
      vec3At(surface.faceNormals, 3 * spot.face),
      addScaled(scaled(edge, along), inwardFrom(surface, entry), Math.sqrt(1 - along * along)),
    );
  }
  return away && normalize(away);
}

/** Within its face, until it has gone `metres` or meets an edge other than `entry`. The corner is that edge's, or -1. */
function advance(surface: Surface, spot: Spot, way: Vec3, metres: number, entry: number) {
  const first = 3 * spot.face;
  const [du, dv] = ratesOf(surface, spot.face, way);
  const rates = [dv, -du - dv, du];
  const room = [spot.v, 1 - spot.u - spot.v, spot.u];
  let corner = -1;
  let gone = metres;
  for (let edge = 0; edge < 3; edge++) {
    if (first + edge === entry || !(room[edge] + rates[edge] * gone < 0 && rates[edge] < 0)) continue;
    gone = Math.max(0, -room[edge] / rates[edge]);
    corner = first + edge;
  }
  spot.u = clamp(spot.u + du * gone, 0, 1);
  spot.v = clamp(spot.v + dv * gone, 0, 1 - spot.u);
  return { corner, gone };
}

/** What a vector in a face adds to u and v. The face must have an area. */
export function ratesOf(surface: Surface, face: number, vector: Vec3): [du: number, dv: number] {
  const normal = vec3At(surface.faceNormals, 3 * face);
  const ab = surface.edgeAt(3 * face);
  const ca = surface.edgeAt(3 * face + 2);
  const across = cross(vector, normal);
  const doubleArea = dot(cross(ca, ab), normal);
  return [dot(across, ca) / doubleArea, dot(across, ab) / doubleArea];
}

function inwardFrom(surface: Surface, corner: number): Vec3 {
  return normalize(cross(vec3At(surface.faceNormals, corner - (corner % 3)), surface.edgeAt(corner)));
}

/** The same place on the next face that has an area, if there is one. */
function crossed(surface: Surface, from: Crossing): Crossing | undefined {
  let { corner, share } = from;
  for (let slivers = 0; slivers < MOST_STALLS; slivers++) {
    const entry = surface.across[corner];
    if (entry === NO_NEIGHBOUR) return;
    if (surface.hasArea(Math.floor(entry / 3))) return { corner: entry, share: 1 - share };
    const point = addScaled(surface.pointAt(corner), surface.edgeAt(corner), share);
    [{ corner, share }] = byNearness(surface, [nextCorner(entry), nextCorner(nextCorner(entry))], point);
  }
}

/** A face may collapse under a spot. It then steps to one beside it, or else waits for its own to open. */
function leaveSliver(surface: Surface, spot: Spot): boolean {
  if (surface.hasArea(spot.face)) return true;
  const first = 3 * spot.face;
  const exits = byNearness(surface, [first, first + 1, first + 2], surface.placeOf(spot));
  const beyond = crossed(surface, exits[0]) ?? crossed(surface, exits[1]);
  if (beyond) putOnEdge(spot, beyond);
  return beyond !== undefined;
}

/** Each edge's nearest place to a point, the nearest first. An edge of no length comes last. */
function byNearness(surface: Surface, corners: number[], point: Vec3): Crossing[] {
  const crossings = corners.map((corner) => {
    const edge = surface.edgeAt(corner);
    const offset = subtract(point, surface.pointAt(corner));
    const square = dot(edge, edge);
    const share = square > 0 ? clamp(dot(offset, edge) / square, 0, 1) : 0;
    const miss = addScaled(offset, edge, -share);
    return { corner, share, miss: square > 0 ? dot(miss, miss) : Number.MAX_VALUE };
  });
  return crossings.sort((a, b) => a.miss - b.miss);
}

function putOnEdge(spot: Spot, { corner, share }: Crossing): void {
  const edge = corner % 3;
  spot.face = (corner - edge) / 3;
  spot.u = edge === 0 ? share : edge === 1 ? 1 - share : 0;
  spot.v = edge === 0 ? 0 : edge === 1 ? share : 1 - share;
}
