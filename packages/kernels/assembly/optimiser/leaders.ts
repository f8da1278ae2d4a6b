// Bounds how far any vertex of the agent in hand would move on screen if it took a leader's pose.
//
// A point at pixel p and depth z that moves by d, in screen space, moves on screen by (d.xy - p d.z) / (z + d.z). With
// p within `radius` of the agent's centre c, that is at most (|d.xy - c d.z| + radius |d.z|) / (nearest - |d.z|). The
// numerator is convex in d, and a vertex's d is a weighted mean of its joints' box corners' d, so the worst corner
// bounds every vertex.
import { add, all, div, least, most, mul, sub } from "../lib/lanes";
import { AXES, Boxes, CENTRES } from "./joint-boxes";
import { FOOTPRINT, isBoxIn, NEAREST, Placing, placeBox, projectBox, TO_SCREEN } from "./placing";
import { dot3, first, get, isAnySet, mosts, put, spread, zs } from "./vectors";

/** How many leaders an agent tries before it leads. They are the nearest in clip and phase, so few are missed. */
const MOST_TRIES = 256;

// For each of three moments: the columns of a matrix from a move in the model's space to d.xy - c d.z and d.z.
const AIM: usize = 64;
const AIMS = memory.data(3 * 64, 16);
const RADIUS: usize = 48;
const DEPTH: usize = 52;

/** The agents whose poses others may take on one frame, among those with one skeleton and level of detail. */
/** @unmanaged */
class Pool {
  boxes: Boxes;
  moments: i32;
  /** Of one moment's posed boxes. */
  bytes: usize;
  /** For each blend shape, the most that it moves a vertex, and the most that it differs from the next. */
  shapeGaps: usize;
  count: i32;
  /** Ascending, and the address of each one's leader's boxes. */
  phases: usize;
  leaders: usize;
  /** The four boxes that ruled out the last leader, and will most likely rule out the next. */
  telling: usize;
}

let errorPx: f32 = 0;

/** The bound on taking the leader that fitted last. */
export function errorBound(): f32 {
  return errorPx;
}

/**
 * Takes an agent in hand at one moment, and returns its size in the picture, or 0. One that is outside `rect` may cast
 * a shadow into it, so it is judged as if the camera turned to it, from any side.
 */
export function aimError(moment: usize, address: usize, agent: usize, bounds: usize, rect: usize, away: f32): f32 {
  const placing = changetype<Placing>(address);
  const aim = AIMS + AIM * moment;
  placeBox(placing, agent, bounds);
  if (!isBoxIn(placing, get(rect))) {
    const scale = load<f32>(placing.scales + 4 * agent);
    put(aim, f32x4(placing.focal * scale, 0, 0, 0));
    put(aim + 16, f32x4(0, placing.focal * scale, 0, 0));
    put(aim + 32, f32x4(0, 0, scale, 0));
    put(aim + RADIUS, f32x4(placing.focal, away, 0, 0));
    return 0;
  }
  const size = projectBox(placing);
  const low = most(v128.load64_zero(FOOTPRINT), v128.load64_zero(rect));
  const high = least(v128.load64_zero(FOOTPRINT + 8), v128.load64_zero(rect + 8));
  const half = mul(all(0.5), sub(high, low));
  for (let at: usize = 0; at < 48; at += 16) {
    put(aim + at, sub(get(TO_SCREEN + at), mul(add(low, half), zs(get(TO_SCREEN + at)))));
  }
  const squares = mul(half, half);
  store<f32>(aim + RADIUS, sqrt(first(squares) + f32x4.extract_lane(squares, 1)));
  store<f32>(aim + DEPTH, load<f32>(NEAREST));
  return size;
}

/** One row of an aim, applied to how four vectors differ between two posings. */
/** @inline */
function moved(row: usize, x: v128, y: v128, z: v128): v128 {
  return dot3(spread(row), x, spread(row + 16), y, spread(row + 32), z);
}

/** @inline */
function gap(own: usize, other: usize, at: usize): v128 {
  return sub(get(other + at), get(own + at));
}

/** Some corner of a box moves at least as far as its centre, which is a fifth of the work to test. */
/** @inline */
function areCentresApart(own: usize, other: usize, limit: v128): bool {
  const x = gap(own, other, 0);
  const y = gap(own, other, 16);
  const z = gap(own, other, 32);
  const across = moved(AIMS, x, y, z);
  const down = moved(AIMS + 4, x, y, z);
  return isAnySet(f32x4.gt(add(mul(across, across), mul(down, down)), limit));
}

/** Of two opposite corners, the worse is the one whose move lies along the centre's. */
/** @inline */
function worseCorner(x: v128, y: v128, centreX: v128, centreY: v128): v128 {
  const along = f32x4.abs(add(mul(x, centreX), mul(y, centreY)));
  return add(add(mul(x, x), mul(y, y)), add(along, along));
}

/** In pixels, for four boxes. Blend shapes may part their vertices by `acrossSlack` and `depthSlack` more. */
/** @inline */
function errorsOf(
  aim: usize,
  own: usize,
  other: usize,
  centres: usize,
  axes: usize,
  slack: v128,
  depthSlack: v128,
): v128 {
  let x = gap(own, other, centres);
  let y = gap(own, other, centres + 16);
  let z = gap(own, other, centres + 32);
  const centreX = moved(aim, x, y, z);
  const centreY = moved(aim + 4, x, y, z);
  let depth = add(depthSlack, f32x4.abs(moved(aim + 8, x, y, z)));
  x = gap(own, other, axes);
  y = gap(own, other, axes + 16);
  z = gap(own, other, axes + 32);
  const aX = moved(aim, x, y, z);
  const aY = moved(aim + 4, x, y, z);
  depth = add(depth, f32x4.abs(moved(aim + 8, x, y, z)));
  x = gap(own, other, axes + 48);
  y = gap(own, other, axes + 64);
  z = gap(own, other, axes + 80);
  const bX = moved(aim, x, y, z);
  const bY = moved(aim + 4, x, y, z);
  depth = add(depth, f32x4.abs(moved(aim + 8, x, y, z)));
  x = gap(own, other, axes + 96);
  y = gap(own, other, axes + 112);
  z = gap(own, other, axes + 128);
  const cX = moved(aim, x, y, z);
  const cY = moved(aim + 4, x, y, z);
  depth = add(depth, f32x4.abs(moved(aim + 8, x, y, z)));

  const sumX = add(aX, bX);
  const sumY = add(aY, bY);
  const restX = sub(aX, bX);
  const restY = sub(aY, bY);
  const corner = most(
    most(
      worseCorner(add(sumX, cX), add(sumY, cY), centreX, centreY),
      worseCorner(sub(sumX, cX), sub(sumY, cY), centreX, centreY),
    ),
    most(
      worseCorner(add(restX, cX), add(restY, cY), centreX, centreY),
      worseCorner(sub(restX, cX), sub(restY, cY), centreX, centreY),
    ),
  );
  const across = add(slack, f32x4.sqrt(add(corner, add(mul(centreX, centreX), mul(centreY, centreY)))));
  // With no depth left, this is infinite or not a number, and fails the test either way.
  return div(add(across, mul(spread(aim + RADIUS), depth)), most(all(0), sub(spread(aim + DEPTH), depth)));
}

/**
 * Bounds, in metres, how far any vertex differs between two sets of weights. With differences w and offsets d, it is at
 * most Σ |w_s| |d_s|; and, summing by parts, at most Σ |w_0 + … + w_s| |d_s - d_s+1|. The first suits expressions, and
 * the second the frames of a geometry cache, each of which is near the next.
 */
/** @inline */
function shapeGap(pool: Pool, own: usize, other: usize): f32 {
  let direct: f32 = 0;
  let byParts: f32 = 0;
  let running: f32 = 0;
  for (let at: usize = 0; at < 4 * usize(pool.boxes.shapes); at += 4) {
    const difference = load<f32>(own + at) - load<f32>(other + at);
    running += difference;
    direct += abs(difference) * load<f32>(pool.shapeGaps + 2 * at);
    byParts += abs(running) * load<f32>(pool.shapeGaps + 2 * at, 4);
  }
  return min(direct, byParts);
}

/** The most that an aim stretches any move: across, which is the larger singular value of its first rows, and in depth. */
/** @inline */
function stretches(aim: usize): v128 {
  const squares = dot3(get(aim), get(aim), get(aim + 16), get(aim + 16), get(aim + 32), get(aim + 32));
  const a = f32x4.extract_lane(squares, 0);
  const c = f32x4.extract_lane(squares, 1);
  const b = first(moved(aim, spread(aim + 4), spread(aim + 20), spread(aim + 36)));
  return f32x4.sqrt(f32x4.replace_lane(squares, 0, (a + c) / 2 + sqrt(((a - c) * (a - c)) / 4 + b * b)));
}

/** Whether a leader is within tolerance at every moment. `own` and `other` hold posed boxes for each moment in turn. */
export function fitsLeader(address: usize, own: usize, other: usize, tolerancePx: f32): bool {
  const pool = changetype<Pool>(address);
  const fours = usize(pool.boxes.fours);
  const weights = fours * (CENTRES + AXES);
  let worst = all(0);
  for (let aim = AIMS; aim < AIMS + AIM * usize(pool.moments); aim += AIM, own += pool.bytes, other += pool.bytes) {
    const metres = shapeGap(pool, own + weights, other + weights);
    const slack = metres === 0 ? all(0) : mul(all(metres), stretches(aim));
    const acrossSlack = all(first(slack));
    for (let i: usize = 0, four = pool.telling; i < fours; i++, four = four + 1 === fours ? 0 : four + 1) {
      const errors = errorsOf(aim, own, other, four * CENTRES, fours * CENTRES + four * AXES, acrossSlack, zs(slack));
      if (i32x4.bitmask(f32x4.le(errors, all(tolerancePx))) !== 15) {
        pool.telling = four;
        return false;
      }
      worst = most(worst, errors);
    }
  }
  errorPx = first(mosts(worst, worst, worst, worst));
  return true;
}

/** @inline */
function mayFit(pool: Pool, own: usize, other: usize, limit: v128): bool {
  if (areCentresApart(own + pool.telling * CENTRES, other + pool.telling * CENTRES, limit)) return false;
  for (let four: usize = 0; four < usize(pool.boxes.fours); four++) {
    if (!areCentresApart(own + four * CENTRES, other + four * CENTRES, limit)) continue;
    pool.telling = four;
    return false;
  }
  return true;
}

/** The place of the leader nearest in phase that fits. With none, it is -1 less the place where the phase belongs. */
export function findLeader(address: usize, own: usize, phase: f32, tolerancePx: f32): i32 {
  const pool = changetype<Pool>(address);
  const phases = pool.phases;
  const count = pool.count;
  let place = 0;
  for (let end = count; place < end; ) {
    const middle = (place + end) >> 1;
    if (load<f32>(phases + 4 * usize(middle)) <= phase) place = middle + 1;
    else end = middle;
  }
  const room = tolerancePx * load<f32>(AIMS + DEPTH);
  const limit = all(room * room);
  for (let after = place, before = place - 1, tries = room > 0 ? min(MOST_TRIES, count) : 0; tries > 0; tries--) {
    // The list has an infinite phase beyond each end.
    const isBeforeNearer = phase - load<f32>(phases + 4 * usize(before)) < load<f32>(phases + 4 * usize(after)) - phase;
    const tried = select(before, after, isBeforeNearer);
    before -= i32(isBeforeNearer);
    after += i32(!isBeforeNearer);
    const other = usize(load<u32>(pool.leaders + 4 * usize(tried)));
    if (mayFit(pool, own, other, limit) && fitsLeader(address, own, other, tolerancePx)) return tried;
  }
  return -1 - place;
}
