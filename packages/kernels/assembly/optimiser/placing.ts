// Where agents land on the picture plane. Screen space is (x * depth, y * depth, depth), and a rectangle is a vector:
// left, top, right, bottom.
import { add, all, div, least, most, mul, sub } from "../lib/lanes";
import { arcShare, signsOf } from "./poses";
import { couldShowAnywhere } from "./raster";
import { dot3, first, get, leasts, put, spread, sums, xs, ys, zs } from "./vectors";

/** A layer at one moment, before a camera. */
/** @unmanaged */
export class Placing {
  /** From the world's axes to screen space. */
  viewX: v128;
  viewY: v128;
  viewZ: v128;
  /** The camera's place, and what a float drops of it. Agents are measured from there, so a far origin costs nothing. */
  eye: v128;
  eyeRest: v128;
  near: f32;
  far: f32;
  /** Pixels that a metre covers at a depth of one metre. */
  focal: f32;
  /** How far the moment is from its frame towards the next. */
  share: f32;
  positions: usize;
  orientations: usize;
  nextPositions: usize;
  nextOrientations: usize;
  scales: usize;
}

// Of the agent that was placed last: its footprint, its least depth, its matrix, and its bounds as a box.
export const FOOTPRINT = memory.data(160, 16);
export const NEAREST = FOOTPRINT + 16;
export const TO_SCREEN = FOOTPRINT + 32;
const BOX = FOOTPRINT + 96;
/** Bytes of a footprint with its depth, and of bounds. */
const ROW: usize = 32;

export function placedAt(): usize {
  return FOOTPRINT;
}

/** From the camera. */
/** @inline */
function placeOf(placing: Placing, agent: usize): v128 {
  const position = get(placing.positions + 12 * agent);
  const step = mul(all(placing.share), sub(get(placing.nextPositions + 12 * agent), position));
  return add(sub(sub(position, placing.eye), placing.eyeRest), step);
}

/** Writes `TO_SCREEN`. An agent moves from frame to frame as USD would move it. */
/** @inline */
function writeToScreen(placing: Placing, agent: usize): void {
  const place = placeOf(placing, agent);
  let q = get(placing.orientations + 16 * agent);
  const share = placing.share;
  if (share !== 0) {
    const next = get(placing.nextOrientations + 16 * agent);
    const products = mul(q, next);
    const cosine = sums(products, products, products, products);
    const gap = sub(f32x4.abs(cosine), all(1));
    q = add(mul(q, arcShare(1 - share, gap)), mul(next, v128.xor(arcShare(share, gap), signsOf(cosine))));
  }
  const x = f32x4.extract_lane(q, 0);
  const y = f32x4.extract_lane(q, 1);
  const z = f32x4.extract_lane(q, 2);
  const w = f32x4.extract_lane(q, 3);
  const twice = add(spread(placing.scales + 4 * agent), spread(placing.scales + 4 * agent));
  const a = mul(placing.viewX, twice);
  const b = mul(placing.viewY, twice);
  const c = mul(placing.viewZ, twice);
  put(TO_SCREEN, dot3(a, all(0.5 - y * y - z * z), b, all(x * y + z * w), c, all(x * z - y * w)));
  put(TO_SCREEN + 16, dot3(a, all(x * y - z * w), b, all(0.5 - x * x - z * z), c, all(y * z + x * w)));
  put(TO_SCREEN + 32, dot3(a, all(x * z + y * w), b, all(y * z - x * w), c, all(0.5 - x * x - y * y)));
  put(TO_SCREEN + 48, dot3(placing.viewX, xs(place), placing.viewY, ys(place), placing.viewZ, zs(place)));
}

/** Writes `TO_SCREEN`, `BOX` and `NEAREST`. */
export function placeBox(placing: Placing, agent: usize, bounds: usize): void {
  writeToScreen(placing, agent);
  const half = mul(all(0.5), sub(get(bounds + 16), get(bounds)));
  const centre = add(get(bounds), half);
  const x = get(TO_SCREEN);
  const y = get(TO_SCREEN + 16);
  const z = get(TO_SCREEN + 32);
  put(BOX, mul(x, xs(half)));
  put(BOX + 16, mul(y, ys(half)));
  put(BOX + 32, mul(z, zs(half)));
  put(BOX + 48, add(get(TO_SCREEN + 48), dot3(x, xs(centre), y, ys(centre), z, zs(centre))));
  store<f32>(NEAREST, load<f32>(BOX + 56) - depthReach());
}

/** @inline */
function depthReach(): f32 {
  return abs(load<f32>(BOX + 8)) + abs(load<f32>(BOX + 24)) + abs(load<f32>(BOX + 40));
}

/** How far a point in screen space is past each side of a rectangle, to the right or downwards, times its depth. */
/** @inline */
function past(at: usize, rect: v128): v128 {
  return sub(v128.load64_splat(at), mul(spread(at + 8), rect));
}

/** False only when no part of `BOX` is in a rectangle and the clipping range. */
/** @inline */
export function isBoxIn(placing: Placing, rect: v128): bool {
  const reach = add(add(f32x4.abs(past(BOX, rect)), f32x4.abs(past(BOX + 16, rect))), f32x4.abs(past(BOX + 32, rect)));
  const inside = add(reach, mul(past(BOX + 48, rect), f32x4(1, 1, -1, -1)));
  return (
    i32x4.bitmask(f32x4.ge(inside, all(0))) === 15 &&
    load<f32>(BOX + 56) + depthReach() >= placing.near &&
    load<f32>(NEAREST) <= placing.far
  );
}

/** One coordinate of four corners of a face that runs through the middle of `BOX`. */
/** @inline */
function middleCorners(at: usize): v128 {
  const across = add(mul(spread(at), f32x4(1, -1, 1, -1)), mul(spread(at + 16), f32x4(1, 1, -1, -1)));
  return add(spread(at + 48), across);
}

/** Writes `FOOTPRINT`, and returns its longer side. A box that reaches through the near plane covers everything. */
export function projectBox(placing: Placing): f32 {
  if (load<f32>(NEAREST) < placing.near) {
    put(FOOTPRINT, f32x4(-Infinity, -Infinity, Infinity, Infinity));
    return Infinity;
  }
  const x = middleCorners(BOX);
  const y = middleCorners(BOX + 4);
  const depth = middleCorners(BOX + 8);
  const ahead = div(all(1), add(depth, spread(BOX + 40)));
  const behind = div(all(1), sub(depth, spread(BOX + 40)));
  const x0 = mul(add(x, spread(BOX + 32)), ahead);
  const x1 = mul(sub(x, spread(BOX + 32)), behind);
  const y0 = mul(add(y, spread(BOX + 36)), ahead);
  const y1 = mul(sub(y, spread(BOX + 36)), behind);
  const low = leasts(least(x0, x1), least(y0, y1), f32x4.neg(most(x0, x1)), f32x4.neg(most(y0, y1)));
  put(FOOTPRINT, mul(low, f32x4(1, 1, -1, -1)));
  const sides = f32x4.neg(add(low, v128.shuffle<f32>(low, low, 2, 3, 0, 1)));
  return first(most(sides, ys(sides)));
}

/** Places an agent, and says whether it comes into a rectangle. Its footprint is known only if it does. */
export function placeAgent(address: usize, agent: usize, bounds: usize, rect: usize): bool {
  const placing = changetype<Placing>(address);
  placeBox(placing, agent, bounds);
  if (!isBoxIn(placing, get(rect))) return false;
  projectBox(placing);
  return true;
}

/** The x, y and z of four unit normals in the world, which lead into a rectangle's view from its sides. */
const SIDES = memory.data(48, 16);

function writeSides(placing: Placing, rect: usize): void {
  const view = changetype<usize>(placing);
  const x = mul(past(view, get(rect)), f32x4(1, 1, -1, -1));
  const y = mul(past(view + 16, get(rect)), f32x4(1, 1, -1, -1));
  const z = mul(past(view + 32, get(rect)), f32x4(1, 1, -1, -1));
  const length = f32x4.sqrt(dot3(x, x, y, y, z, z));
  put(SIDES, div(x, length));
  put(SIDES + 16, div(y, length));
  put(SIDES + 32, div(z, length));
}

/** Whether an agent is outside `SIDES` however it is turned, for a small part of what it costs to place it. */
/** @inline */
function isFarOutside(placing: Placing, agent: usize, bounds: usize): bool {
  const place = placeOf(placing, agent);
  const inside = dot3(get(SIDES), xs(place), get(SIDES + 16), ys(place), get(SIDES + 32), zs(place));
  return i32x4.bitmask(add(inside, mul(spread(bounds + 28), spread(placing.scales + 4 * agent)))) !== 0;
}

/** Writes only its matrix. */
export function placeMatrix(address: usize, agent: usize): void {
  writeToScreen(changetype<Placing>(address), agent);
}

/**
 * Writes the footprints of a layer's agents that come into a rectangle, by id, and lists those ids from `ids` on.
 * Returns how many. `shapes` gives each agent's row of `bounds`, or -1. With `unlessHidden`, those that the raster
 * hides already are left out.
 */
export function placeAgents(
  address: usize,
  count: usize,
  shapes: usize,
  bounds: usize,
  rect: usize,
  firstId: usize,
  footprints: usize,
  ids: usize,
  unlessHidden: bool,
): i32 {
  const placing = changetype<Placing>(address);
  writeSides(placing, rect);
  let listed = 0;
  for (let agent: usize = 0; agent < count; agent++) {
    const shape = load<i32>(shapes + 4 * agent);
    const own = bounds + ROW * usize(shape);
    if (shape < 0 || isFarOutside(placing, agent, own) || !placeAgent(address, agent, own, rect)) continue;
    if (unlessHidden && !couldShowAnywhere(FOOTPRINT)) continue;
    put(footprints + ROW * (firstId + agent), get(FOOTPRINT));
    store<f32>(footprints + ROW * (firstId + agent), load<f32>(NEAREST), 16);
    store<u32>(ids + 4 * usize(listed++), u32(firstId + agent));
  }
  return listed;
}

const DEPTH_STEPS: usize = 1 << 14;

/** The top bits of a depth, which grow with it in steps of about 1%. */
/** @inline */
function depthStep(footprints: usize, id: u32): usize {
  return usize(max(0, load<i32>(footprints + ROW * usize(id), 16)) >> 17);
}

/** A counting sort. Within a step the ids keep their order, in which neighbours tend to be near on screen too. */
export function sortNearToFar(ids: usize, count: usize, footprints: usize, counts: usize, out: usize): void {
  const end = ids + 4 * count;
  memory.fill(counts, 0, 4 * DEPTH_STEPS);
  for (let at = ids; at < end; at += 4) {
    const counter = counts + 4 * depthStep(footprints, load<u32>(at));
    store<u32>(counter, load<u32>(counter) + 1);
  }
  for (let counter = counts, before: u32 = 0; counter < counts + 4 * DEPTH_STEPS; counter += 4) {
    const own = load<u32>(counter);
    store<u32>(counter, before);
    before += own;
  }
  for (let at = ids; at < end; at += 4) {
    const counter = counts + 4 * depthStep(footprints, load<u32>(at));
    store<u32>(out + 4 * usize(load<u32>(counter)), load<u32>(at));
    store<u32>(counter, load<u32>(counter) + 1);
  }
}

/** In pixels, within a rectangle. It is that of the ellipsoid inside `BOX`, which a body fills better than its corners. */
/** @inline */
function heightIn(rect: usize): f32 {
  const top = load<f32>(rect, 4);
  const bottom = load<f32>(rect, 12);
  if (!isFinite(load<f32>(FOOTPRINT))) return bottom - top;
  const nearness: f32 = 1 / load<f32>(BOX + 56);
  const middle = load<f32>(BOX + 52) * nearness;
  const a = load<f32>(BOX + 4) - middle * load<f32>(BOX + 8);
  const b = load<f32>(BOX + 20) - middle * load<f32>(BOX + 24);
  const c = load<f32>(BOX + 36) - middle * load<f32>(BOX + 40);
  const reach = sqrt(a * a + b * b + c * c) * nearness;
  return first(sub(least(all(middle + reach), all(bottom)), most(all(middle - reach), all(top))));
}

/** @inline */
function raise(at: usize, value: f32): void {
  store<f32>(at, first(most(spread(at), all(value))));
}

/** Raises each agent's `largest` size within `surroundings`, and its `tallest` and `isInPicture` within `picture`. */
export function measureSizes(
  address: usize,
  count: usize,
  shapes: usize,
  bounds: usize,
  surroundings: usize,
  picture: usize,
  largest: usize,
  tallest: usize,
  isInPicture: usize,
): void {
  const placing = changetype<Placing>(address);
  writeSides(placing, surroundings);
  for (let agent: usize = 0; agent < count; agent++) {
    const shape = load<i32>(shapes + 4 * agent);
    if (shape < 0 || isFarOutside(placing, agent, bounds + ROW * usize(shape))) continue;
    placeBox(placing, agent, bounds + ROW * usize(shape));
    if (!isBoxIn(placing, get(surroundings))) continue;
    raise(largest + 4 * agent, projectBox(placing));
    if (!isBoxIn(placing, get(picture))) continue;
    raise(tallest + 4 * agent, heightIn(picture));
    store<u8>(isInPicture + agent, 1);
  }
}
