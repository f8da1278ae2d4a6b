// The mesh in hand, on the raster. Pixel centres lie on whole numbers.
import { add, all, div, least, most, mul, sub } from "../lib/lanes";
import { raster } from "./raster";
import { dot3, get, isAnySet, put, spread, turn, zs } from "./vectors";

/** From the mesh's points to (column * depth, row * depth, depth). */
export const TO_RASTER = memory.data(64, 16);
/** A vector a vertex. */
export let points: usize = 0;
/** A vector a vertex: column, row and nearness, which is linear across a triangle. Behind the near plane, not numbers. */
export let projected: usize = 0;
export let isAnyBehind = false;
/** Unless any is: the least of the projected vertices, and the most. */
export const EXTENT = memory.data(32, 16);

/** `toScreen` takes the points to screen space. */
export function projectMesh(toScreen: usize, from: usize, vertices: usize, out: usize): void {
  const corner = v128.shuffle<f32>(add(raster.origin, all(0.5)), all(0), 0, 1, 6, 7);
  for (let at: usize = 0; at < 64; at += 16) {
    put(TO_RASTER + at, sub(get(toScreen + at), mul(corner, zs(get(toScreen + at)))));
  }
  points = from;
  projected = out;
  const near = all(raster.near);
  const one = all(1);
  const x = get(TO_RASTER);
  const y = get(TO_RASTER + 16);
  const z = get(TO_RASTER + 32);
  const origin = get(TO_RASTER + 48);
  let anyBehind = all(0);
  let lowest = all(Infinity);
  let highest = all(-Infinity);
  for (const end = from + 16 * vertices; from < end; from += 16, out += 16) {
    const point = add(origin, dot3(x, spread(from), y, spread(from + 4), z, spread(from + 8)));
    const nearness = div(one, zs(point));
    const isBehind = f32x4.lt(zs(point), near);
    const vertex = v128.shuffle<f32>(mul(point, nearness), nearness, 0, 1, 6, 7);
    put(out, v128.or(isBehind, vertex));
    lowest = least(vertex, lowest);
    highest = most(vertex, highest);
    anyBehind = v128.or(anyBehind, isBehind);
  }
  put(EXTENT, lowest);
  put(EXTENT + 16, highest);
  isAnyBehind = isAnySet(anyBehind);
}

/** @inline */
export function unprojected(point: usize): v128 {
  return add(get(TO_RASTER + 48), turn(TO_RASTER, point));
}

/** Up to four corners, each three doubles as in `projected`. A cut can land so far out that a float would miss. */
export const POLYGON = memory.data(4 * 24, 16);

/** @inline */
export function isBehind(vertex: usize): bool {
  return isNaN(load<f32>(projected + 16 * vertex));
}

/** @inline */
export function keepCorner(corner: usize, vertex: usize): void {
  for (let axis: usize = 0; axis < 3; axis++) {
    store<f64>(POLYGON + 24 * corner + 8 * axis, f64(load<f32>(projected + 16 * vertex + 4 * axis)));
  }
}

/** Both triangles along an edge work from its front end, so they get the same point. */
function cutCorner(corner: usize, front: usize, behind: usize): void {
  const near = f64(raster.near);
  const from = projected + 16 * front;
  const depth = 1 / f64(load<f32>(from, 8));
  const to = unprojected(points + 16 * behind);
  const span = depth - f64(f32x4.extract_lane(to, 2));
  const t = span > 0 ? min(1, max(0, (depth - near) / span)) : 0;
  const at = POLYGON + 24 * corner;
  store<f64>(at, (f64(load<f32>(from)) * depth * (1 - t) + f64(f32x4.extract_lane(to, 0)) * t) / near);
  store<f64>(at, (f64(load<f32>(from, 4)) * depth * (1 - t) + f64(f32x4.extract_lane(to, 1)) * t) / near, 8);
  store<f64>(at, 1 / near, 16);
}

/** Sutherland-Hodgman against the near plane, into `POLYGON`. Returns its corners; 0 if the plane does not cut it. */
export function cutTriangle(indices: usize): usize {
  const behind = i32(isBehind(load<u32>(indices))) + i32(isBehind(load<u32>(indices, 4)));
  if ((behind + i32(isBehind(load<u32>(indices, 8)))) % 3 === 0) return 0;
  let corners: usize = 0;
  for (let side: usize = 0; side < 3; side++) {
    const from = usize(load<u32>(indices + 4 * side));
    const to = usize(load<u32>(indices + 4 * ((side + 1) % 3)));
    if (!isBehind(from)) keepCorner(corners++, from);
    if (isBehind(from) && !isBehind(to)) cutCorner(corners++, to, from);
    if (!isBehind(from) && isBehind(to)) cutCorner(corners++, from, to);
  }
  return corners;
}
