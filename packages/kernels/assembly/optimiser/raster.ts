// A depth buffer with ids, under a pyramid of two levels. Each cell holds the least nearness of 8 by 8 below it.
// Drawing only marks cells as stale, and a cell is worked out again when its old value fails to hide something.
import { add, all, least, most, sub } from "../lib/lanes";
import { first, get, leasts, put } from "./vectors";

/** Surfaces whose depths differ by less than this share count as level, so rounding never hides anything. */
const LEVEL: f32 = 1 + 1e-5;

/** In pixels, far more than a footprint and its mesh can differ by rounding. */
const SLACK: f32 = 0.01;

/** Every level has whole cells of the level above. Beyond the picture they are infinitely near. */
/** @unmanaged */
export class Level {
  width: i32;
  height: i32;
  /** Cells from one row to the next. */
  stride: i32;
  /** 1 / depth. */
  nearness: usize;
  /** A byte a cell. Pixels have none. */
  stale: usize;
}

/** @unmanaged */
export class Raster {
  /** Its left and top on the picture plane, twice. */
  origin: v128;
  near: f32;
  pixels: Level;
  tiles: Level;
  blocks: Level;
  /** What was drawn at each pixel, or -1; and which triangle of its mesh that was, unless this is 0. */
  ids: usize;
  triangles: usize;
}

export let raster: Raster = changetype<Raster>(0);

export function useRaster(address: usize): void {
  raster = changetype<Raster>(address);
}

/** @inline */
function cellOf(level: Level, x: i32, y: i32): usize {
  return usize(y * level.stride + x);
}

function fillLevel(level: Level, nearness: f32): void {
  for (let y = 0; y < level.height; y++) {
    let at = level.nearness + 4 * cellOf(level, 0, y);
    const end = at + 4 * usize(level.width);
    for (; at + 16 <= end; at += 16) put(at, all(nearness));
    for (; at < end; at += 4) store<f32>(at, nearness);
  }
  if (level.stale !== 0) memory.fill(level.stale, 0, cellOf(level, 0, level.height));
}

export function clearRaster(near: f32, far: f32): void {
  raster.near = near;
  fillLevel(raster.pixels, 1 / far);
  fillLevel(raster.tiles, 1 / far);
  fillLevel(raster.blocks, 1 / far);
  memory.fill(raster.ids, 0xff, 4 * cellOf(raster.pixels, 0, raster.pixels.height));
}

/** @inline */
export function fillCells(level: Level, bytes: usize, left: i32, top: i32, right: i32, bottom: i32): void {
  for (let y = top; y <= bottom; y++) for (let x = left; x <= right; x++) store<u8>(bytes + cellOf(level, x, y), 1);
}

/** Of pixels from first to last. */
export function markStale(left: i32, top: i32, right: i32, bottom: i32): void {
  fillCells(raster.tiles, raster.tiles.stale, left >> 3, top >> 3, right >> 3, bottom >> 3);
  fillCells(raster.blocks, raster.blocks.stale, left >> 6, top >> 6, right >> 6, bottom >> 6);
}

/** Works out a cell of `level` from those `below`, which must be fresh. */
/** @inline */
function refresh(level: Level, below: Level, x: i32, y: i32): void {
  const step = 4 * usize(below.stride);
  let low = all(Infinity);
  for (let row = 0, at = below.nearness + 4 * cellOf(below, 8 * x, 8 * y); row < 8; row++, at += step) {
    low = least(low, least(get(at), get(at + 16)));
  }
  store<f32>(level.nearness + 4 * cellOf(level, x, y), first(leasts(low, low, low, low)));
  store<u8>(level.stale + cellOf(level, x, y), 0);
}

/** @inline */
function hides(level: Level, x: i32, y: i32, limit: f32): bool {
  return load<f32>(level.nearness + 4 * cellOf(level, x, y)) > limit;
}

/** @inline */
function isStale(level: Level, x: i32, y: i32): bool {
  return load<u8>(level.stale + cellOf(level, x, y)) !== 0;
}

/** Whether any of some pixels, from first to last, is no nearer than a limit. */
function tilesShow(left: i32, top: i32, right: i32, bottom: i32, limit: f32): bool {
  const pixels = raster.pixels;
  const tiles = raster.tiles;
  for (let y = top >> 3; y <= bottom >> 3; y++) {
    for (let x = left >> 3; x <= right >> 3; x++) {
      if (hides(tiles, x, y, limit)) continue;
      let low = all(Infinity);
      let high = low;
      for (let row = max(top, 8 * y), last = min(bottom, 8 * y + 7); row <= last; row++) {
        low = least(low, get(pixels.nearness + 4 * cellOf(pixels, 8 * x, row)));
        high = least(high, get(pixels.nearness + 4 * cellOf(pixels, 8 * x, row) + 16));
      }
      const open = i32x4.bitmask(f32x4.le(low, all(limit))) | (i32x4.bitmask(f32x4.le(high, all(limit))) << 4);
      if ((open & (0xff << max(0, left - 8 * x)) & (0xff >> max(0, 8 * x + 7 - right))) !== 0) return true;
      if (isStale(tiles, x, y)) refresh(tiles, pixels, x, y);
    }
  }
  return false;
}

function blocksShow(left: i32, top: i32, right: i32, bottom: i32, limit: f32): bool {
  const blocks = raster.blocks;
  for (let y = top >> 6; y <= bottom >> 6; y++) {
    for (let x = left >> 6; x <= right >> 6; x++) {
      if (hides(blocks, x, y, limit)) continue;
      if (tilesShow(max(left, 64 * x), max(top, 64 * y), min(right, 64 * x + 63), min(bottom, 64 * y + 63), limit))
        return true;
      if (isStale(blocks, x, y)) refreshBlock(x, y);
    }
  }
  return false;
}

function refreshBlock(x: i32, y: i32): void {
  const tiles = raster.tiles;
  for (let row = 8 * y; row < min(tiles.height, 8 * y + 8); row++) {
    for (let column = 8 * x; column < min(tiles.width, 8 * x + 8); column++) {
      if (isStale(tiles, column, row)) refresh(tiles, raster.pixels, column, row);
    }
  }
  refresh(raster.blocks, tiles, x, y);
}

export function refreshTiles(): void {
  for (let y = 0; y < raster.blocks.height; y++) for (let x = 0; x < raster.blocks.width; x++) refreshBlock(x, y);
}

/** A rectangle of the picture plane, as its first and last columns and rows. */
/** @inline */
export function pixelsOf(rect: usize): v128 {
  return sub(sub(get(rect), raster.origin), f32x4(0, 0, 1, 1));
}

/** @inline */
export function everyPixel(): v128 {
  return f32x4(0, 0, f32(raster.pixels.width - 1), f32(raster.pixels.height - 1));
}

/** The pixels `within` some, that a region touches once it is grown by a pixel. Its first may come after its last. */
/** @inline */
export function touched(region: v128, within: v128): v128 {
  const grown = add(f32x4.floor(region), f32x4(-1, -1, 1, 1));
  const low = most(within, grown);
  return i32x4.trunc_sat_f32x4_s(v128.shuffle<f32>(low, least(within, grown), 0, 1, 6, 7));
}

/** False only when every pixel that is `touched` holds something nearer. A region counts from the raster's corner. */
/** @inline */
export function regionShows(region: v128, within: v128, nearness: f32): bool {
  return pixelsShow(touched(region, within), nearness);
}

/** False only when every pixel whose centre is in a region holds something nearer. Here centres are whole numbers. */
/** @inline */
export function centresShow(region: v128, nearness: f32): bool {
  const low = most(all(0), f32x4.ceil(sub(region, all(SLACK))));
  const high = least(everyPixel(), f32x4.floor(add(region, all(SLACK))));
  return pixelsShow(i32x4.trunc_sat_f32x4_s(v128.shuffle<f32>(low, high, 0, 1, 6, 7)), nearness);
}

/** @inline */
function pixelsShow(pixels: v128, nearness: f32): bool {
  const left = i32x4.extract_lane(pixels, 0);
  const top = i32x4.extract_lane(pixels, 1);
  const right = i32x4.extract_lane(pixels, 2);
  const bottom = i32x4.extract_lane(pixels, 3);
  if (left > right || top > bottom) return false;
  return right - left + bottom - top > 64
    ? blocksShow(left, top, right, bottom, nearness * LEVEL)
    : tilesShow(left, top, right, bottom, nearness * LEVEL);
}

/** @inline */
function nearnessOf(footprint: usize): f32 {
  return 1 / max(load<f32>(footprint, 16), raster.near);
}

/** Whether drawing something could change a pixel. */
export function couldCover(footprint: usize): bool {
  return centresShow(sub(get(footprint), add(raster.origin, all(0.5))), nearnessOf(footprint));
}

/** Whether something could show `within` a rectangle. Its footprint is a rectangle and then its least depth. */
export function couldShow(footprint: usize, within: usize): bool {
  return regionShows(sub(get(footprint), raster.origin), pixelsOf(within), nearnessOf(footprint));
}

export function couldShowAnywhere(footprint: usize): bool {
  return regionShows(sub(get(footprint), raster.origin), everyPixel(), nearnessOf(footprint));
}

/** Sets the mark of each id that holds a pixel of a rectangle. The byte before the first mark is written too. */
export function markOwners(rect: usize, marks: usize, mark: u8): void {
  const pixels = i32x4.trunc_sat_f32x4_s(pixelsOf(rect));
  for (let y = i32x4.extract_lane(pixels, 1); y <= i32x4.extract_lane(pixels, 3); y++) {
    let at = raster.ids + 4 * cellOf(raster.pixels, i32x4.extract_lane(pixels, 0), y);
    const end = raster.ids + 4 * cellOf(raster.pixels, i32x4.extract_lane(pixels, 2) + 1, y);
    for (; at + 16 <= end; at += 16) {
      if (i32x4.bitmask(get(at)) === 15) continue;
      store<u8>(marks + usize(load<i32>(at)), mark);
      store<u8>(marks + usize(load<i32>(at, 4)), mark);
      store<u8>(marks + usize(load<i32>(at, 8)), mark);
      store<u8>(marks + usize(load<i32>(at, 12)), mark);
    }
    for (; at < end; at += 4) store<u8>(marks + usize(load<i32>(at)), mark);
  }
}
