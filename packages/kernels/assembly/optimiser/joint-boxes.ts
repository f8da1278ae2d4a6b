// Posed boxes are stored in fours, with a box in each lane: every four's centres (x, y, z), then every four's half
// axes (nine vectors), then the weights of the blend shapes. The centres stand apart because they rule most leaders out.
import { add, all, least, most, mul, sub } from "../lib/lanes";
import { shapeWeight } from "./poses";
import { backs, dot3, fronts, get, highs, leasts, lows, MATRIX, mosts, put, sums } from "./vectors";

export const CENTRES: usize = 3 * 16;
export const AXES: usize = 9 * 16;

/** @unmanaged */
export class Boxes {
  fours: i32;
  joints: i32;
  shapes: i32;
  /** Each box's joint. */
  owners: usize;
  /** Six vectors a four, in the joints' spaces: the half sizes, then the centres. */
  extents: usize;
}

/** One column of four matrices, as x, y and z with a matrix in each lane. */
const COLUMNS = memory.data(4 * 48, 16);

/** @inline */
function gatherColumn(a: usize, b: usize, c: usize, d: usize, column: usize): void {
  const at = 16 * column;
  const xy01 = lows(get(a + at), get(b + at));
  const xy23 = lows(get(c + at), get(d + at));
  put(COLUMNS + 3 * at, fronts(xy01, xy23));
  put(COLUMNS + 3 * at + 16, backs(xy01, xy23));
  put(COLUMNS + 3 * at + 32, fronts(highs(get(a + at), get(b + at)), highs(get(c + at), get(d + at))));
}

/** Writes one coordinate of four boxes, and returns how far they reach along it from their centres. */
/** @inline */
function writeCoordinate(extents: usize, centres: usize, axes: usize, at: usize): v128 {
  const x = get(COLUMNS + at);
  const y = get(COLUMNS + 48 + at);
  const z = get(COLUMNS + 96 + at);
  const centre = dot3(x, get(extents + 48), y, get(extents + 64), z, get(extents + 80));
  const halfX = mul(x, get(extents));
  const halfY = mul(y, get(extents + 16));
  const halfZ = mul(z, get(extents + 32));
  put(centres + at, add(centre, get(COLUMNS + 144 + at)));
  put(axes + at, halfX);
  put(axes + 48 + at, halfY);
  put(axes + 96 + at, halfZ);
  return add(add(f32x4.abs(halfX), f32x4.abs(halfY)), f32x4.abs(halfZ));
}

/** `bounds` gets two vectors: the lowest corner, and the highest with the reach from the origin last. `matrices` are those of `pose`. */
export function poseBoxes(address: usize, pose: usize, matrices: usize, out: usize, bounds: usize): void {
  const boxes = changetype<Boxes>(address);
  let lowX = all(Infinity);
  let lowY = lowX;
  let lowZ = lowX;
  let highX = all(-Infinity);
  let highY = highX;
  let highZ = highX;
  let owners = boxes.owners;
  let extents = boxes.extents;
  let centres = out;
  let axes = out + usize(boxes.fours) * CENTRES;
  for (let left = boxes.fours; left > 0; left--, owners += 16, extents += 96, centres += CENTRES, axes += AXES) {
    const a = matrices + MATRIX * load<u32>(owners);
    const b = matrices + MATRIX * load<u32>(owners, 4);
    const c = matrices + MATRIX * load<u32>(owners, 8);
    const d = matrices + MATRIX * load<u32>(owners, 12);
    gatherColumn(a, b, c, d, 0);
    gatherColumn(a, b, c, d, 1);
    gatherColumn(a, b, c, d, 2);
    gatherColumn(a, b, c, d, 3);
    const reachX = writeCoordinate(extents, centres, axes, 0);
    lowX = least(lowX, sub(get(centres), reachX));
    highX = most(highX, add(get(centres), reachX));
    const reachY = writeCoordinate(extents, centres, axes, 16);
    lowY = least(lowY, sub(get(centres + 16), reachY));
    highY = most(highY, add(get(centres + 16), reachY));
    const reachZ = writeCoordinate(extents, centres, axes, 32);
    lowZ = least(lowZ, sub(get(centres + 32), reachZ));
    highZ = most(highZ, add(get(centres + 32), reachZ));
  }
  for (let shape = 0; shape < boxes.shapes; shape++) {
    store<f32>(axes + 4 * usize(shape), shapeWeight(pose, boxes.joints, shape));
  }
  const low = leasts(lowX, lowY, lowZ, all(0));
  const high = mosts(highX, highY, highZ, all(0));
  const squares = most(mul(low, low), mul(high, high));
  put(bounds, low);
  put(bounds + 16, high);
  v128.store32_lane(bounds + 28, f32x4.sqrt(sums(squares, squares, squares, squares)), 0);
}
