// The preview's shading. A sample is a vector: linear red, green and blue, and then its owner as a float.
import { add, all, div, least, most, mul, sub } from "../lib/lanes";
import { points, unprojected } from "./projection";
import { raster } from "./raster";
import { Mesh } from "./skin";
import { drawnPixels } from "./triangles";
import { backs, dot3, first, fronts, get, highs, lows, put, sums, ws, xs, ys, zs } from "./vectors";

const MASK = 1;
const BLEND = 2;
const REPEAT = 1;
const MIRROR = 2;

/** @unmanaged */
class Paint {
  /** With the opacity last. */
  color: v128;
  towardsSun: v128;
  sun: v128;
  skylight: v128;
  bounce: v128;
  owner: f32;
  alphaCutoff: f32;
  alphaMode: i32;
  /** Four bytes a texel, from the top row down; or 0. */
  texels: usize;
  width: i32;
  height: i32;
  wrapS: i32;
  wrapT: i32;
  /** The linear value of each sRGB byte. */
  linear: usize;
}

/** @inline */
function texelOf(coordinate: f32, wrap: i32, size: i32): i32 {
  let unit = coordinate;
  if (wrap === REPEAT) unit -= floor(unit);
  if (wrap === MIRROR) unit = abs(unit - 2 * nearest(unit / 2));
  return max(0, min(size - 1, i32(unit * f32(size))));
}

/** @inline */
function texel(paint: Paint, uv: v128): v128 {
  const row = texelOf(1 - f32x4.extract_lane(uv, 1), paint.wrapT, paint.height);
  const at = paint.texels + 4 * usize(row * paint.width + texelOf(first(uv), paint.wrapS, paint.width));
  return f32x4(
    load<f32>(paint.linear + 4 * usize(load<u8>(at))),
    load<f32>(paint.linear + 4 * usize(load<u8>(at, 1))),
    load<f32>(paint.linear + 4 * usize(load<u8>(at, 2))),
    f32(load<u8>(at, 3)) / 255,
  );
}

/** An attribute of `bytes` a vertex, between a triangle's corners. */
/** @inline */
function mixed(values: usize, bytes: usize, indices: usize, weights: v128): v128 {
  const a = get(values + bytes * usize(load<u32>(indices)));
  const b = get(values + bytes * usize(load<u32>(indices, 4)));
  return dot3(a, xs(weights), b, ys(weights), get(values + bytes * usize(load<u32>(indices, 8))), zs(weights));
}

/** @inline */
function rolled(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 1, 2, 0, 3);
}

/** For each corner, the volume that a sample's ray spans with the opposite edge. They are negative for a front face. */
/** @inline */
function volumes(indices: usize, x: i32, y: i32): v128 {
  const a = unprojected(points + 16 * usize(load<u32>(indices)));
  const b = unprojected(points + 16 * usize(load<u32>(indices, 4)));
  const c = unprojected(points + 16 * usize(load<u32>(indices, 8)));
  const depths = fronts(highs(b, c), highs(a, all(0)));
  const across = sub(fronts(lows(b, c), lows(a, all(0))), mul(all(f32(x)), depths));
  const down = sub(backs(lows(b, c), lows(a, all(0))), mul(all(f32(y)), depths));
  return sub(mul(across, rolled(down)), mul(down, rolled(across)));
}

/** Shades the pixels that the mesh which was drawn last has taken. `normals` are in the world, a vector a vertex. */
export function shadeMesh(address: usize, id: i32, normals: usize, paintAt: usize, samples: usize): void {
  const mesh = changetype<Mesh>(address);
  const paint = changetype<Paint>(paintAt);
  const drawn = drawnPixels();
  const xyz = i32x4(-1, -1, -1, 0);
  for (let y = i32x4.extract_lane(drawn, 1); y <= i32x4.extract_lane(drawn, 3); y++) {
    for (let x = i32x4.extract_lane(drawn, 0); x <= i32x4.extract_lane(drawn, 2); x++) {
      const pixel = usize(y * raster.pixels.stride + x);
      if (load<i32>(raster.ids + 4 * pixel) !== id) continue;
      const indices = mesh.indices + 12 * usize(load<u32>(raster.triangles + 4 * pixel));
      const spanned = volumes(indices, x, y);
      const facing = all(first(sums(spanned, spanned, spanned, spanned)) < 0 ? 1 : -1);
      const shares = v128.and(xyz, most(mul(spanned, f32x4.neg(facing)), all(1e-30)));
      const weights = div(shares, sums(shares, shares, shares, shares));

      let color = paint.color;
      if (paint.texels !== 0) {
        if (mesh.uvs !== 0) color = mul(color, texel(paint, mixed(mesh.uvs, 8, indices, weights)));
      } else if (mesh.colors !== 0) {
        color = mul(color, v128.bitselect(mixed(mesh.colors, 12, indices, weights), all(1), xyz));
      }
      if (paint.alphaMode === MASK && f32x4.extract_lane(color, 3) < paint.alphaCutoff) continue;

      const normal = v128.and(xyz, mixed(normals, 16, indices, weights));
      const dots = sums(mul(normal, normal), mul(normal, paint.towardsSun), normal, normal);
      const perLength = div(facing, f32x4.sqrt(most(xs(dots), all(1e-30))));
      const upwards = add(all(0.5), mul(all(0.5), mul(perLength, ys(normal))));
      const ambient = add(paint.bounce, mul(upwards, sub(paint.skylight, paint.bounce)));
      let lit = mul(color, add(ambient, mul(paint.sun, most(all(0), mul(perLength, ys(dots))))));
      let owner = all(paint.owner);
      const sample = samples + 16 * usize(y * raster.pixels.width + x);
      if (paint.alphaMode === BLEND) {
        lit = add(get(sample), mul(ws(color), sub(lit, get(sample))));
        if (f32x4.extract_lane(color, 3) < 0.5) owner = get(sample);
      }
      put(sample, v128.bitselect(lit, owner, xyz));
    }
  }
}

/** Fills the samples from one colour at the top to another at the bottom. */
export function paintSky(top: usize, bottom: usize, samples: usize): void {
  const height = raster.pixels.height;
  for (let y = 0; y < height; y++) {
    const color = add(get(top), mul(all(f32(y) / f32(height)), sub(get(bottom), get(top))));
    for (const end = samples + 16 * usize(raster.pixels.width); samples < end; samples += 16) put(samples, color);
  }
}

/** Averages each square of `side` samples to three bytes, through a `table` of `steps` + 1. Its owner is its first's. */
export function resolveSamples(samples: usize, side: i32, table: usize, steps: f32, rgb: usize, owners: usize): void {
  const width = raster.pixels.width;
  for (let y = 0; y < raster.pixels.height; y += side) {
    for (let x = 0; x < width; x += side, rgb += 3, owners += 4) {
      let sum = all(0);
      for (let row = y; row < y + side; row++) {
        for (let column = x; column < x + side; column++)
          sum = add(sum, get(samples + 16 * usize(row * width + column)));
      }
      const scaled = add(mul(sum, all(steps / f32(side * side))), all(0.5));
      const entries = i32x4.trunc_sat_f32x4_s(least(most(scaled, all(0)), all(steps)));
      store<u8>(rgb, load<u8>(table + usize(i32x4.extract_lane(entries, 0))));
      store<u8>(rgb, load<u8>(table + usize(i32x4.extract_lane(entries, 1))), 1);
      store<u8>(rgb, load<u8>(table + usize(i32x4.extract_lane(entries, 2))), 2);
      store<i32>(owners, i32(load<f32>(samples + 16 * usize(y * width + x), 12)));
    }
  }
}
