// What the solver `traffic` does for each vehicle on each step. It works in doubles, two at a time, since lanes are long.

// The lane that the next calls are about.
/** Its steps to a metre, and its laps to a step, or 0 if it is open. */
let perMetre: f64;
let perLap: f64;
/** The number of its last point. Each has three doubles in `points`, and a limit and a clearance in `rules`. */
let last: f64;
let points: usize;
let rules: usize;

/** Takes what is read only to bring it into the cache. */
const SINK = memory.data(4);

export function useLane(isClosed: bool, spacing: f64, lastPoint: i32, places: usize, byPoint: usize): void {
  perMetre = 1 / spacing;
  perLap = isClosed ? 1.0 / lastPoint : 0;
  last = lastPoint;
  points = places;
  rules = byPoint;
}

/** @inline */
function both(value: f64): v128 {
  return f64x2.splat(value);
}

/** @inline */
function add(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}

/** @inline */
function sub(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}

/** @inline */
function mul(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}

/** @inline */
function least(a: v128, b: v128): v128 {
  return f64x2.pmin(a, b);
}

/** @inline */
function most(a: v128, b: v128): v128 {
  return f64x2.pmax(a, b);
}

/** @inline */
function stepsAt(along: v128): v128 {
  const steps = mul(along, both(perMetre));
  return sub(steps, mul(both(last), f64x2.floor(mul(steps, both(perLap)))));
}

/** The point before each of two places. */
/** @inline */
function pointsBefore(steps: v128): v128 {
  return least(both(last - 1), most(both(0), f64x2.floor(steps)));
}

/** Of two whole numbers that are not negative. Adding 2⁵² leaves them in the low bits. */
/** @inline */
function integers(whole: v128): v128 {
  return add(whole, both(4503599627370496));
}

/**
 * Each vehicle is at a part of its lane that nothing has read since the last step. A loop that does nothing else has many
 * such reads under way at once, where the real one would wait for each in turn.
 */
/** @inline */
function fetch(count: i32, noses: usize, behind: f64, records: usize, size: i32, bytes: i32): void {
  let sum = 0;
  for (let at = noses; at < noses + 8 * count; at += 16) {
    const before = integers(pointsBefore(stepsAt(sub(v128.load(at), both(behind)))));
    for (let byte = 0; byte < bytes; byte += 64) {
      sum += load<i32>(records + size * i32x4.extract_lane(before, 0) + byte);
      sum += load<i32>(records + size * i32x4.extract_lane(before, 2) + byte);
    }
  }
  store<i32>(SINK, sum);
}

/**
 * A step of the Intelligent Driver Model, for a queue's columns. Every driver reacts to where the one ahead was before it.
 * `caution` is 1 / (2 √(a b)), and `hardGap` is never given up.
 */
export function drive(
  count: i32,
  noses: usize,
  speeds: usize,
  lengths: usize,
  halves: usize,
  desires: usize,
  bars: usize,
  pressures: usize,
  firstTail: f64,
  firstSpeed: f64,
  acceleration: f64,
  headway: f64,
  caution: f64,
  leastGap: f64,
  hardGap: f64,
  seconds: f64,
): void {
  fetch(count, noses, load<f64>(halves), rules, 8, 1);
  let tailsAhead = both(firstTail);
  let speedsAhead = both(firstSpeed);
  for (let at: usize = 0; at < <usize>(8 * count); at += 16) {
    const nose = v128.load(noses + at);
    const speed = v128.load(speeds + at);
    const desire = v128.load(desires + at);
    const tail = sub(nose, v128.load(lengths + at));
    // Its middle, where the step will take it.
    const steps = stepsAt(add(sub(nose, v128.load(halves + at)), mul(speed, both(seconds))));
    const before = pointsBefore(steps);
    const first = v128.load(rules + 8 * i32x4.extract_lane(integers(before), 0));
    const second = v128.load(rules + 8 * i32x4.extract_lane(integers(before), 2));
    const limitHere = f64x2.promote_low_f32x4(v128.shuffle<f32>(first, second, 0, 4, 0, 4));
    const clearance = f64x2.promote_low_f32x4(v128.shuffle<f32>(first, second, 1, 5, 1, 5));
    const limitNext = f64x2.promote_low_f32x4(v128.shuffle<f32>(first, second, 2, 6, 2, 6));
    const share = least(both(1), most(both(0), sub(steps, before)));
    const fastest = least(desire, add(limitHere, mul(share, sub(limitNext, limitHere))));

    // dv/dt = a (1 - (v / v0)⁴ - (s* / s)²)
    const haste = f64x2.div(speed, fastest);
    const gap = sub(v128.shuffle<f64>(tailsAhead, tail, 1, 2), nose);
    const closing = sub(speed, v128.shuffle<f64>(speedsAhead, speed, 1, 2));
    const movingGap = most(both(0), mul(speed, add(both(headway), mul(closing, both(caution)))));
    const crowding = f64x2.div(add(most(both(leastGap), clearance), movingGap), gap);
    const pressure = most(mul(crowding, crowding), v128.load(pressures + at));
    const rate = mul(both(acceleration), sub(sub(both(1), mul(mul(haste, haste), mul(haste, haste))), pressure));
    const next = most(both(0), least(fastest, add(speed, mul(rate, both(seconds)))));
    const move = mul(add(speed, next), both(seconds / 2));

    // The model is free of collisions only in the limit of small steps.
    const behind = sub(gap, most(both(hardGap), mul(both(0.9), clearance)));
    const room = most(both(0), least(behind, sub(v128.load(bars + at), nose)));
    const braked = least(next, mul(room, both(1 / seconds)));
    v128.store(noses + at, add(nose, least(move, room)));
    v128.store(speeds + at, v128.bitselect(braked, next, f64x2.gt(move, room)));
    tailsAhead = tail;
    speedsAhead = speed;
  }
}

/** A coordinate of two points. */
/** @inline */
function pair(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

/** A coordinate of the spline that `pointAt` has, after each of two points. The lane has a spare point at each end. */
/** @inline */
function spline(a: usize, b: usize, ofNext: v128, early: v128, late: v128): v128 {
  const from = pair(a, b);
  const bowed = add(mul(early, sub(pair(a - 24, b - 24), from)), mul(late, sub(pair(a + 48, b + 48), from)));
  return sub(add(from, mul(ofNext, sub(pair(a + 24, b + 24), from))), bowed);
}

/** X, Y and Z of the rear axles, and then of the front ones. */
const AXLES = memory.data(6 * 16, 16);

/** @inline */
function findAxles(along: v128, out: usize): void {
  const steps = stepsAt(along);
  const before = pointsBefore(steps);
  const t = sub(steps, before);
  const bow = mul(both(0.5), most(both(0), mul(t, sub(both(1), t))));
  const early = mul(bow, sub(both(1), t));
  const late = mul(bow, t);
  const ofNext = sub(add(t, add(late, late)), early);
  const a = points + 24 * i32x4.extract_lane(integers(before), 0);
  const b = points + 24 * i32x4.extract_lane(integers(before), 2);
  v128.store(out, spline(a, b, ofNext, early, late));
  v128.store(out, spline(a + 8, b + 8, ofNext, early, late), 16);
  v128.store(out, spline(a + 16, b + 16, ofNext, early, late), 32);
}

/** Writes two floats in a row, for each of two agents. */
/** @inline */
function scatter(first: usize, second: usize, a: v128, b: v128): void {
  const mixed = v128.shuffle<f32>(f32x4.demote_f64x2_zero(a), f32x4.demote_f64x2_zero(b), 0, 4, 1, 5);
  v128.store64_lane(first, mixed, 0);
  v128.store64_lane(second, mixed, 1);
}

/**
 * Writes where vehicles are, and how they are turned, when both axles are on the lane. `agents` are their rows, and `bodies`
 * have for each row a length, and how far its middle is ahead of its origin. Each is put `back` by so many of its lengths.
 */
export function seat(
  count: i32,
  noses: usize,
  agents: usize,
  bodies: usize,
  wheelbase: f64,
  back: f64,
  positions: usize,
  orientations: usize,
): void {
  fetch(count, noses, load<f64>(bodies + 16 * load<i32>(agents)), points, 24, 256);
  for (let i = 0; i < count; i += 2) {
    const other = min(i + 1, count - 1);
    const a = load<i32>(agents + 4 * i);
    const b = load<i32>(agents + 4 * other);
    const nose = pair(noses + 8 * i, noses + 8 * other);
    const bodyLength = pair(bodies + 16 * a, bodies + 16 * b);
    findAxles(sub(nose, mul(bodyLength, both(back + (1 + wheelbase) / 2))), AXLES);
    findAxles(sub(nose, mul(bodyLength, both(back + (1 - wheelbase) / 2))), AXLES + 48);
    const x = sub(v128.load(AXLES, 48), v128.load(AXLES));
    const y = sub(v128.load(AXLES, 64), v128.load(AXLES, 16));
    // Axles in one place face +Z.
    const z = add(sub(v128.load(AXLES, 80), v128.load(AXLES, 32)), both(1e-30));
    const level = add(mul(x, x), mul(z, z));
    const run = f64x2.sqrt(level);
    const apart = f64x2.sqrt(add(level, mul(y, y)));
    const toOrigin = sub(
      both(0.5),
      f64x2.div(pair(bodies + 16 * a + 8, bodies + 16 * b + 8), most(apart, both(1e-20))),
    );
    const originY = add(v128.load(AXLES, 16), mul(toOrigin, y));
    scatter(positions + 12 * a, positions + 12 * b, add(v128.load(AXLES), mul(toOrigin, x)), originY);
    scatter(positions + 12 * a + 4, positions + 12 * b + 4, originY, add(v128.load(AXLES, 32), mul(toOrigin, z)));

    // A half angle's cosine is to its sine as 1 + cos to sin. Near a half turn rounding loses that, but not sin to 1 - cos.
    const isAhead = f64x2.ge(z, both(0));
    const headingW = v128.bitselect(add(run, z), f64x2.abs(x), isAhead);
    const headingY = v128.bitselect(x, v128.bitselect(sub(z, run), sub(run, z), f64x2.lt(x, both(0))), isAhead);
    const pitchW = add(run, apart);
    const squares = mul(add(mul(headingW, headingW), mul(headingY, headingY)), add(mul(pitchW, pitchW), mul(y, y)));
    const scale = f64x2.div(both(1), f64x2.sqrt(squares));
    const turnW = mul(scale, headingW);
    const turnY = mul(scale, headingY);
    scatter(orientations + 16 * a, orientations + 16 * b, f64x2.neg(mul(turnW, y)), mul(turnY, pitchW));
    scatter(orientations + 16 * a + 8, orientations + 16 * b + 8, mul(turnY, y), mul(turnW, pitchW));
  }
}
