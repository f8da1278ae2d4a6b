// Draws the mesh that was projected last. Most of a crowd's triangles face away or miss every pixel centre, so they are
// sifted four at a time first.
import { add, all, div, least, most, mul, sub } from "../lib/lanes";
import { cutTriangle, EXTENT, isAnyBehind, keepCorner, POLYGON, projected } from "./projection";
import { centresShow, markStale, pixelsOf, raster, regionShows } from "./raster";
import { Mesh } from "./skin";
import { backs, first, fronts, get, lows, put, xs, ys, zs } from "./vectors";

/** In pixels. Neighbouring triangles overlap by more than a rounding error, so no crack opens along their edge. */
const OVERLAP: f32 = 1e-4;
/** A triangle of more pixels than this on a side is filled row by row, in doubles. */
const SMALL: f32 = 24;
const BATCH: usize = 256;

/** The triangles of a batch that are left. */
const LEFT = memory.data(4 * 260, 16);
/** Around the pixels that may have been drawn: first column and row, then the last, negated. */
export const DRAWN = memory.data(16, 16);

/** @inline */
function corner(indices: usize): v128 {
  return get(projected + 16 * usize(load<u32>(indices)));
}

/** @inline */
function extent(): v128 {
  return fronts(get(EXTENT), get(EXTENT + 16));
}

/** Whole numbers below 2²², for far less than a conversion that must check its range. */
/** @inline */
function toIntegers(whole: v128): v128 {
  return i32x4.sub(add(whole, all(12582912)), all(12582912));
}

/** Lists those of `count` triangles that face the right way and whose bounds hold a pixel centre. */
/** @inline */
function sift(indices: usize, firstTriangle: usize, count: usize, bothSides: bool): usize {
  const lastColumn = all(f32(raster.pixels.width - 1));
  const lastRow = all(f32(raster.pixels.height - 1));
  const mostBack = all(bothSides ? 0 : Infinity);
  const zero = all(0);
  let listed = LEFT;
  for (let triangle = firstTriangle; triangle < firstTriangle + count; triangle += 4, indices += 48) {
    const a01 = lows(corner(indices), corner(indices + 12));
    const a23 = lows(corner(indices + 24), corner(indices + 36));
    const b01 = lows(corner(indices + 4), corner(indices + 16));
    const b23 = lows(corner(indices + 28), corner(indices + 40));
    const c01 = lows(corner(indices + 8), corner(indices + 20));
    const c23 = lows(corner(indices + 32), corner(indices + 44));
    const aX = fronts(a01, a23);
    const aY = backs(a01, a23);
    const bX = fronts(b01, b23);
    const bY = backs(b01, b23);
    const cX = fronts(c01, c23);
    const cY = backs(c01, c23);
    // With rows downwards, a counter-clockwise triangle has a negative area.
    const area = sub(mul(sub(bX, aX), sub(cY, aY)), mul(sub(cX, aX), sub(bY, aY)));
    const faces = v128.or(f32x4.lt(area, zero), f32x4.gt(area, mostBack));
    const left = f32x4.ceil(most(least(aX, least(bX, cX)), zero));
    const top = f32x4.ceil(most(least(aY, least(bY, cY)), zero));
    const holdsColumn = f32x4.le(left, least(most(aX, most(bX, cX)), lastColumn));
    const holdsRow = f32x4.le(top, least(most(aY, most(bY, cY)), lastRow));
    const kept = usize(i32x4.bitmask(v128.and(faces, v128.and(holdsColumn, holdsRow))));
    store<u32>(listed, u32(triangle));
    listed += (kept & 1) << 2;
    store<u32>(listed, u32(triangle + 1));
    listed += (kept & 2) << 1;
    store<u32>(listed, u32(triangle + 2));
    listed += kept & 4;
    store<u32>(listed, u32(triangle + 3));
    listed += (kept & 8) >> 1;
  }
  return listed;
}

/** Four pixels of a row, where they are `inside` and nearer. */
/** @inline */
function cover(at: usize, toIds: usize, toTriangles: usize, inside: v128, here: v128, id: v128, triangle: v128): void {
  const before = get(at);
  const wins = v128.and(inside, f32x4.gt(here, before));
  put(at, v128.bitselect(here, before, wins));
  put(at + toIds, v128.bitselect(id, get(at + toIds), wins));
  if (toTriangles !== 0) put(at + toTriangles, v128.bitselect(triangle, get(at + toTriangles), wins));
}

/** @inline */
function trianglesOffset(): usize {
  return raster.triangles === 0 ? 0 : raster.triangles - raster.pixels.nearness;
}

/** `low` and `high` are the first and last pixel of its bounds. */
/** @inline */
function fillSmall(a: v128, b: v128, c: v128, low: v128, high: v128, id: v128, triangle: usize): void {
  const box = toIntegers(fronts(low, high));
  const left = i32x4.extract_lane(box, 0) & ~3;
  const top = i32x4.extract_lane(box, 1);
  // A lane for each corner, from here on. Its weight is 0 along the opposite edge, which runs from `next` to `last`.
  const bc = lows(sub(b, low), sub(c, low));
  const aa = lows(sub(a, low), sub(a, low));
  const nextX = fronts(bc, aa);
  const nextY = backs(bc, aa);
  const lastX = v128.shuffle<f32>(nextX, nextX, 1, 2, 0, 0);
  const lastY = v128.shuffle<f32>(nextY, nextY, 1, 2, 0, 0);
  const areas = sub(mul(nextX, lastY), mul(lastX, nextY));
  const ab = sub(b, a);
  const ac = sub(c, a);
  const perArea = div(all(1), sub(mul(xs(ab), ys(ac)), mul(xs(ac), ys(ab))));
  const across = mul(sub(nextY, lastY), perArea);
  const down = mul(sub(lastX, nextX), perArea);
  const exact = mul(areas, perArea);
  const start = add(exact, mul(all(OVERLAP), add(f32x4.abs(across), f32x4.abs(down))));

  const nearnessAcross = add(mul(ys(across), zs(ab)), mul(zs(across), zs(ac)));
  const nearnessDown = add(mul(ys(down), zs(ab)), mul(zs(down), zs(ac)));
  const nearnessStart = add(zs(a), add(mul(ys(exact), zs(ab)), mul(zs(exact), zs(ac))));
  // A sliver's slope is mostly rounding.
  const nearest = zs(most(a, most(b, c)));
  const lastStep = xs(sub(high, low));
  const downA = xs(down);
  const downB = ys(down);
  const downC = zs(down);
  const zero = all(0);

  const pixels = raster.pixels;
  const toIds = raster.ids - pixels.nearness;
  const toTriangles = trianglesOffset();
  const rowBytes = 4 * usize(pixels.stride);
  const rows = usize(i32x4.extract_lane(box, 3) - top + 1);
  let steps = sub(f32x4(0, 1, 2, 3), f32x4.convert_i32x4_s(v128.and(xs(box), i32x4.splat(3))));
  for (let column = left; column <= i32x4.extract_lane(box, 2); column += 4, steps = add(steps, all(4))) {
    const inBounds = v128.and(f32x4.ge(steps, zero), f32x4.le(steps, lastStep));
    let weightA = add(xs(start), mul(steps, xs(across)));
    let weightB = add(ys(start), mul(steps, ys(across)));
    let weightC = add(zs(start), mul(steps, zs(across)));
    let here = add(nearnessStart, mul(steps, nearnessAcross));
    let at = pixels.nearness + usize(top) * rowBytes + 4 * usize(column);
    const end = at + rows * rowBytes;
    do {
      const inside = v128.and(inBounds, f32x4.ge(least(weightA, least(weightB, weightC)), zero));
      cover(at, toIds, toTriangles, inside, least(here, nearest), id, i32x4.splat(i32(triangle)));
      weightA = add(weightA, downA);
      weightB = add(weightB, downB);
      weightC = add(weightC, downC);
      here = add(here, nearnessDown);
      at += rowBytes;
    } while (at < end);
  }
}

/** For each edge of a large triangle, the column where it starts a row and where it ends it, and their slopes. */
const EDGES = memory.data(3 * 32, 16);

/** @inline */
function writeEdge(at: usize, from: usize, to: usize, area: f64): void {
  const dX = load<f64>(to) - load<f64>(from);
  const dY = load<f64>(to, 8) - load<f64>(from, 8);
  const slope = dY === 0 ? 0 : dX / dY;
  const column = load<f64>(from) - slope * load<f64>(from, 8);
  const overlap = f64(OVERLAP) * (1 + abs(slope));
  store<f64>(at, dY * area < 0 ? column - overlap : -Infinity);
  store<f64>(at, dY * area > 0 ? column + overlap : Infinity, 8);
  store<f64>(at, slope, 16);
  store<f64>(at, slope, 24);
}

/** @inline */
function edgeOn(edge: usize, row: v128): v128 {
  return f64x2.add(get(EDGES + 32 * edge), f64x2.mul(get(EDGES + 32 * edge + 16), row));
}

/** Its corners are in `POLYGON`. */
function fillLarge(a: usize, b: usize, c: usize, bothSides: bool, id: v128, triangle: usize): void {
  const abX = load<f64>(b) - load<f64>(a);
  const abY = load<f64>(b, 8) - load<f64>(a, 8);
  const acX = load<f64>(c) - load<f64>(a);
  const acY = load<f64>(c, 8) - load<f64>(a, 8);
  const area = abX * acY - acX * abY;
  if (!(area < 0 || (bothSides && area > 0))) return;
  const abNearness = load<f64>(b, 16) - load<f64>(a, 16);
  const acNearness = load<f64>(c, 16) - load<f64>(a, 16);
  const across = (acY * abNearness - abY * acNearness) / area;
  const down = (abX * acNearness - acX * abNearness) / area;
  const nearest = all(f32(max(load<f64>(a, 16), max(load<f64>(b, 16), load<f64>(c, 16)))));
  writeEdge(EDGES, a, b, area);
  writeEdge(EDGES + 32, b, c, area);
  writeEdge(EDGES + 64, c, a, area);

  const pixels = raster.pixels;
  const toIds = raster.ids - pixels.nearness;
  const toTriangles = trianglesOffset();
  const hasOwner = i32x4.extract_lane(id, 0) >= 0;
  const slope = all(f32(across));
  const four = all(4);
  const lastPixel = f64x2(f64(pixels.width - 1), f64(pixels.height - 1));
  const low = f64x2.ceil(f64x2.pmax(f64x2.pmin(get(a), f64x2.pmin(get(b), get(c))), f64x2.splat(0)));
  const high = f64x2.floor(f64x2.pmin(f64x2.pmax(get(a), f64x2.pmax(get(b), get(c))), lastPixel));
  put(DRAWN, least(get(DRAWN), fronts(f32x4.demote_f64x2_zero(low), f32x4.neg(f32x4.demote_f64x2_zero(high)))));
  for (let y = f64x2.extract_lane(low, 1); y <= f64x2.extract_lane(high, 1); y++) {
    const one = edgeOn(0, f64x2.splat(y));
    const two = edgeOn(1, f64x2.splat(y));
    const three = edgeOn(2, f64x2.splat(y));
    const from = ceil(f64x2.extract_lane(f64x2.pmax(f64x2.pmax(one, two), f64x2.pmax(three, low)), 0));
    const ends = f64x2.pmin(f64x2.pmin(one, two), f64x2.pmin(three, f64x2.splat(f64x2.extract_lane(high, 0))));
    const to = floor(f64x2.extract_lane(ends, 1));
    if (!(from <= to)) continue;
    // Counted from the row's far end, a float keeps every pixel's nearness to the same share.
    const anchor = across > 0 ? from : to;
    const farthest = all(f32(load<f64>(a, 16) + (anchor - load<f64>(a)) * across + (y - load<f64>(a, 8)) * down));

    const row = pixels.nearness + 4 * usize(i32(y) * pixels.stride);
    const end = row + 4 * usize(i32(to));
    const lastStep = all(f32(to - anchor));
    let steps = add(all(f32(from - anchor)), f32x4(0, 1, 2, 3));
    let at = row + 4 * usize(i32(from));
    if (hasOwner) {
      for (; at <= end; at += 16, steps = add(steps, four)) {
        const here = least(add(farthest, mul(steps, slope)), nearest);
        cover(at, toIds, toTriangles, f32x4.le(steps, lastStep), here, id, i32x4.splat(i32(triangle)));
      }
      continue;
    }
    for (; at + 12 < end; at += 16, steps = add(steps, four)) {
      put(at, most(get(at), least(add(farthest, mul(steps, slope)), nearest)));
    }
    put(at, most(get(at), v128.and(f32x4.le(steps, lastStep), least(add(farthest, mul(steps, slope)), nearest))));
  }
}

function drawCut(mesh: Mesh, id: v128, bothSides: bool): void {
  for (let triangle: usize = 0; triangle < mesh.triangles; triangle++) {
    const corners = cutTriangle(mesh.indices + 12 * triangle);
    for (let last: usize = 2; last < corners; last++) {
      fillLarge(POLYGON, POLYGON + 24 * (last - 1), POLYGON + 24 * last, bothSides, id, triangle);
    }
  }
}

/** False only when drawing the mesh would change no pixel. */
export function couldCoverMesh(): bool {
  return isAnyBehind || centresShow(extent(), load<f32>(EXTENT, 24));
}

/** Its indices are followed by three triangles of no area. What has the owner -1 must be drawn before all else. */
export function drawMesh(address: usize, owner: i32, bothSides: bool): void {
  const mesh = changetype<Mesh>(address);
  const id = i32x4.splat(owner);
  const lastPixel = f32x4(f32(raster.pixels.width - 1), f32(raster.pixels.height - 1), 0, 0);
  put(DRAWN, all(Infinity));
  for (let batch: usize = 0; batch < mesh.triangles; batch += BATCH) {
    const end = sift(mesh.indices + 12 * batch, batch, min(BATCH, mesh.triangles - batch), bothSides);
    for (let listed = LEFT; listed < end; listed += 4) {
      const triangle = usize(load<u32>(listed));
      const indices = mesh.indices + 12 * triangle;
      const a = corner(indices);
      const b = corner(indices + 4);
      const c = corner(indices + 8);
      const lowest = least(a, least(b, c));
      const highest = most(a, most(b, c));
      if ((i32x4.bitmask(f32x4.gt(sub(highest, lowest), all(SMALL))) & 3) !== 0) {
        for (let i: usize = 0; i < 3; i++) keepCorner(i, load<u32>(indices + 4 * i));
        fillLarge(POLYGON, POLYGON + 24, POLYGON + 48, bothSides, id, triangle);
        continue;
      }
      const low = f32x4.ceil(most(lowest, all(0)));
      const high = f32x4.floor(least(highest, lastPixel));
      put(DRAWN, least(get(DRAWN), fronts(low, f32x4.neg(high))));
      fillSmall(a, b, c, low, high, id, triangle);
    }
  }
  if (isAnyBehind) drawCut(mesh, id, bothSides);
  const drawn = drawnPixels();
  const left = i32x4.extract_lane(drawn, 0);
  markStale(left, i32x4.extract_lane(drawn, 1), i32x4.extract_lane(drawn, 2), i32x4.extract_lane(drawn, 3));
}

/** The first and last column and row. With nothing drawn, the first come after the last. */
/** @inline */
export function drawnPixels(): v128 {
  return i32x4.trunc_sat_f32x4_s(mul(get(DRAWN), f32x4(1, 1, -1, -1)));
}

/** Whether any triangle could show `within` a rectangle, however small it is and whichever way it faces. */
export function couldShowMesh(address: usize, within: usize): bool {
  const mesh = changetype<Mesh>(address);
  const pixels = pixelsOf(within);
  if (!isAnyBehind && !regionShows(add(extent(), all(0.5)), pixels, load<f32>(EXTENT, 24))) return false;
  for (let indices = mesh.indices, end = indices + 12 * mesh.triangles; indices < end; indices += 12) {
    const a = corner(indices);
    const b = corner(indices + 4);
    const c = corner(indices + 8);
    let lowest = least(a, least(b, c));
    let highest = most(a, most(b, c));
    if (isAnyBehind && isNaN(first(add(a, add(b, c))))) {
      const corners = cutTriangle(indices);
      if (corners === 0) continue;
      lowest = all(Infinity);
      highest = all(-Infinity);
      for (let at = POLYGON; at < POLYGON + 24 * corners; at += 24) {
        const point = f32x4(f32(load<f64>(at)), f32(load<f64>(at, 8)), f32(load<f64>(at, 16)), 0);
        lowest = least(lowest, point);
        highest = most(highest, point);
      }
    }
    if (regionShows(add(fronts(lowest, highest), all(0.5)), pixels, f32x4.extract_lane(highest, 2))) return true;
  }
  return false;
}
