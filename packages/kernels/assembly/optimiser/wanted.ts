// A byte for each of the raster's tiles: whether anything that is drawn there can decide something.
import { add, sub } from "../lib/lanes";
import { everyPixel, fillCells, raster, touched } from "./raster";
import { get } from "./vectors";

/** @inline */
function tilesOf(region: v128): v128 {
  return i32x4.shr_s(touched(sub(region, raster.origin), everyPixel()), 3);
}

export function want(footprint: usize, wanted: usize): void {
  const tiles = tilesOf(add(get(footprint), f32x4(-1, -1, 1, 1)));
  const left = i32x4.extract_lane(tiles, 0);
  const top = i32x4.extract_lane(tiles, 1);
  fillCells(raster.tiles, wanted, left, top, i32x4.extract_lane(tiles, 2), i32x4.extract_lane(tiles, 3));
}

export function isWanted(footprint: usize, wanted: usize): bool {
  const tiles = tilesOf(get(footprint));
  for (let y = i32x4.extract_lane(tiles, 1); y <= i32x4.extract_lane(tiles, 3); y++) {
    for (let x = i32x4.extract_lane(tiles, 0); x <= i32x4.extract_lane(tiles, 2); x++) {
      if (load<u8>(wanted + usize(y * raster.tiles.stride + x)) !== 0) return true;
    }
  }
  return false;
}
