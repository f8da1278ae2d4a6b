// Values between the nodes of the solver's `Lattice`. A point is a vector of metres from the lattice's origin.
import { total } from "../lib/columns";
import { add, all, mul, sub } from "../lib/lanes";

let originX: f64;
let originY: f64;
let originZ: f64;
let perMetre: f32;
let lastCell: v128 = i32x4.splat(0);
/** Bytes from a node's depth to that of the next along Y, and along Z. */
let above: i32;
let behind: i32;
let depths: usize;

/** Where in its cell the last point was that was located, from 0 to 1. */
let within: v128 = f32x4.splat(0);

export function useLattice(
  x: f64,
  y: f64,
  z: f64,
  cell: f32,
  columns: i32,
  rows: i32,
  files: i32,
  byNode: usize,
): void {
  originX = x;
  originY = y;
  originZ = z;
  perMetre = 1 / cell;
  lastCell = f32x4(<f32>columns - 1, <f32>rows - 1, <f32>files - 1, 0);
  above = 4 * columns;
  behind = above * rows;
  depths = byNode;
}

/** From three doubles in the world. */
/** @inline */
export function pointAt(centre: usize): v128 {
  return f32x4(
    <f32>(load<f64>(centre) - originX),
    <f32>(load<f64>(centre, 8) - originY),
    <f32>(load<f64>(centre, 16) - originZ),
    0,
  );
}

/** Moves three doubles by a vector. */
/** @inline */
export function shift(centre: usize, by: v128): void {
  v128.store(centre, f64x2.add(v128.load(centre), f64x2.promote_low_f32x4(by)));
  store<f64>(centre, load<f64>(centre, 16) + f32x4.extract_lane(by, 2), 16);
}

/** Four times the lowest node of the cell that holds a point, or -1. */
/** @inline */
function locate(point: v128): i32 {
  const along = mul(point, all(perMetre));
  const cell = f32x4.floor(along);
  within = sub(along, cell);
  if ((i32x4.bitmask(v128.and(f32x4.ge(along, all(0)), f32x4.lt(along, lastCell))) & 7) !== 7) return -1;
  const index = i32x4.trunc_sat_f32x4_s(cell);
  return (
    4 * i32x4.extract_lane(index, 0) + above * i32x4.extract_lane(index, 1) + behind * i32x4.extract_lane(index, 2)
  );
}

/** The way out, of any length, and then the depth, as `Solid.depthAt` has them. */
/** @inline */
function depthIn(node: i32): v128 {
  const at = depths + node;
  const near = v128.load64_lane(at + above, v128.load64_zero(at), 1);
  const far = v128.load64_lane(at + above + behind, v128.load64_zero(at + behind), 1);
  const x = f32x4.extract_lane(within, 0);
  const y = f32x4.extract_lane(within, 1);
  const deeper = sub(far, near);
  // The four corners of the square through the point, across Z.
  const square = add(near, mul(deeper, v128.shuffle<f32>(within, within, 2, 2, 2, 2)));
  const first = f32x4.extract_lane(square, 0);
  const third = f32x4.extract_lane(square, 2);
  const rise = f32x4.extract_lane(square, 1) - first;
  const riseAbove = f32x4.extract_lane(square, 3) - third;
  const low = first + x * rise;
  const climb = third + x * riseAbove - low;
  const depth = low + y * climb;
  const isKnown = depth >= 0 || v128.any_true(v128.or(f32x4.gt(near, all(0)), f32x4.gt(far, all(0))));
  const inward = total(mul(deeper, mul(f32x4(1 - x, x, 1 - x, x), f32x4(1 - y, 1 - y, y, y))));
  return f32x4(-(rise + y * (riseAbove - rise)), -climb, -inward, isKnown ? depth : <f32>NaN);
}

/** @inline */
export function depthAt(point: v128): v128 {
  const node = locate(point);
  return node < 0 ? all(NaN) : depthIn(node);
}

/**
 * Adds the corners of the cells that hold a centre to a list of `claimed` nodes, and returns how many it then has. `slots`
 * have each node's place in the list, counted from 1, or else 0.
 */
export function claimNodes(count: i32, centres: usize, slots: usize, nodes: usize, claimed: i32): i32 {
  for (let agent = 0; agent < count; agent++) {
    const lowest = locate(pointAt(centres + 24 * agent));
    if (lowest < 0) continue;
    for (let corner = 0; corner < 8; corner++) {
      const node = lowest + 4 * (corner & 1) + above * ((corner >> 1) & 1) + behind * (corner >> 2);
      if (load<i32>(slots + node) !== 0) continue;
      store<i32>(nodes + 4 * claimed++, node >> 2);
      store<i32>(slots + node, claimed);
    }
  }
  return claimed;
}

/** @inline */
function mix(from: v128, to: v128, share: v128): v128 {
  return add(from, mul(sub(to, from), share));
}

/** @inline */
function alongX(slot: usize, values: usize, x: v128): v128 {
  return mix(v128.load(values + 32 * load<i32>(slot)), v128.load(values + 32 * load<i32>(slot, 4)), x);
}

/** @inline */
function between(slot: usize, values: usize): v128 {
  const x = v128.shuffle<f32>(within, within, 0, 0, 0, 0);
  const y = v128.shuffle<f32>(within, within, 1, 1, 1, 1);
  const near = mix(alongX(slot, values, x), alongX(slot + above, values, x), y);
  const far = mix(alongX(slot + behind, values, x), alongX(slot + behind + above, values, x), y);
  return mix(near, far, v128.shuffle<f32>(within, within, 2, 2, 2, 2));
}

/** Writes three vectors for each agent: the two that `currents` has by slot, and the way out. Any that is unknown is 0. */
export function sample(count: i32, centres: usize, slots: usize, currents: usize, found: usize): void {
  for (let agent = 0; agent < count; agent++) {
    const node = locate(pointAt(centres + 24 * agent));
    const at = found + 48 * agent;
    const outward = node < 0 ? all(NaN) : depthIn(node);
    v128.store(at, node < 0 ? all(0) : between(slots + node, currents));
    v128.store(at, node < 0 ? all(0) : between(slots + node, currents + 16), 16);
    v128.store(at, f32x4.extract_lane(outward, 3) > -Infinity ? outward : all(0), 32);
  }
}
