// A clip is its poses, key after key. Its rotations lie on the side of the rest pose's, and each four is followed by
// their `gap` to the next key's: the cosine between them, less 1.
import { add, all, mul, sub } from "../lib/lanes";
import { arcShare, cosines, FOUR, packFour, putNormalized, SCALES, signsOf, TRANSLATIONS, weighed } from "./poses";
import { get, isAnySet, put, spread } from "./vectors";

const KEY_FOUR: usize = FOUR + 16;

/** What differs by less than this is taken to be the same. */
const STILL: f32 = 1e-6;

// How much work a four of a clip takes. Within a gap of 0.03, a turn of 28 degrees from key to key, three terms of
// `arcShare` are as exact as a float; and within 0.25, six are.
const HELD = 0;
const SMOOTH = 1;
const FAST = 2;
const ANY = 3;

/** @unmanaged */
class Rig {
  fours: usize;
  rest: usize;
  /** Two bytes a four: whether any clip moves its translations, and its scales. Most are never worked out. */
  moves: usize;
  /** What is played. Whatever does not move stays at rest in it. */
  pose: usize;
}

/** @unmanaged */
class Clip {
  keys: usize;
  times: usize;
  poses: usize;
  /** A byte a four. */
  works: usize;
}

/** @inline */
function differ(four: usize, other: usize, from: usize, to: usize): bool {
  let mask = all(0);
  for (let at = from; at < to; at += 16) {
    mask = v128.or(mask, f32x4.gt(f32x4.abs(sub(get(four + at), get(other + at))), all(STILL)));
  }
  return isAnySet(mask);
}

/** Writes a key from whole fours of transforms. Keys are written in order. */
export function packKey(rigAt: usize, clipAt: usize, key: usize, transforms: usize): void {
  const rig = changetype<Rig>(rigAt);
  const clip = changetype<Clip>(clipAt);
  const keyBytes = rig.fours * KEY_FOUR;
  for (let i: usize = 0; i < rig.fours; i++) {
    const four = clip.poses + key * keyBytes + i * KEY_FOUR;
    const rest = rig.rest + i * FOUR;
    packFour(transforms + i * FOUR, four);
    putNormalized(four, get(four), get(four + 16), get(four + 32), get(four + 48));
    const side = sideOf(cosines(get(four), get(four + 16), get(four + 32), get(four + 48), rest));
    for (let at = four; at < four + TRANSLATIONS; at += 16) put(at, v128.xor(get(at), side));
    if (differ(four, rest, TRANSLATIONS, SCALES)) store<u8>(rig.moves + 2 * i, 1);
    if (differ(four, rest, SCALES, FOUR)) store<u8>(rig.moves + 2 * i + 1, 1);
    if (key === 0) continue;

    const gap = sub(cosines(get(four), get(four + 16), get(four + 32), get(four + 48), four - keyBytes), all(1));
    put(four - keyBytes + FOUR, gap);
    let work = differ(four, four - key * keyBytes, 0, TRANSLATIONS) ? SMOOTH : HELD;
    if (isAnySet(f32x4.lt(gap, all(-0.03)))) work = isAnySet(f32x4.lt(gap, all(-0.25))) ? ANY : FAST;
    store<u8>(clip.works + i, max(work, i32(load<u8>(clip.works + i))));
  }
}

/** The sign bit, where a cosine is below 0. */
/** @inline */
function sideOf(cosine: v128): v128 {
  return v128.and(f32x4.lt(cosine, all(0)), signsOf(cosine));
}

/** The last at or before a time, or else the first. Most clips' keys are even, so it guesses before it searches. */
/** @inline */
function keyAt(clip: Clip, time: f64): usize {
  const last = i32(clip.keys) - 1;
  const guess = usize(max(0, min(last - 1, i32(f32(time) * (f32(last) / load<f32>(clip.times + 4 * last))))));
  const at = clip.times + 4 * guess;
  if (last > 0 && f64(load<f32>(at)) <= time && time < f64(load<f32>(at, 4))) return guess;
  let key: usize = 0;
  for (let left = clip.keys; left > 1; left -= left >> 1) {
    key += (left >> 1) & -usize(f64(load<f32>(clip.times + 4 * (key + (left >> 1)))) <= time);
  }
  return key;
}

/** @inline */
function playVectors(a: usize, aShare: v128, b: usize, bShare: v128, out: usize, from: usize, isFirst: bool): void {
  for (let at = from; at < from + 48; at += 16) {
    const own = weighed(a, aShare, b, bShare, at);
    put(out + at, isFirst ? own : add(own, get(out + at)));
  }
}

/** The factors of `arcShare` times the weight, from the lowest power on: for the key before, then for the key after. */
const SERIES = memory.data(7 * 16, 16);

/** @inline */
function writeSeries(t: f32, weight: f32): void {
  const shares = f32x4.replace_lane(all(t), 0, 1 - t);
  const squared = mul(shares, shares);
  put(SERIES, mul(shares, all(weight)));
  const first = mul(mul(shares, all(weight)), mul(sub(squared, all(1)), all(1.0 / 3)));
  const second = mul(first, mul(sub(squared, all(4)), all(1.0 / 10)));
  const third = mul(second, mul(sub(squared, all(9)), all(1.0 / 21)));
  const fourth = mul(third, mul(sub(squared, all(16)), all(1.0 / 36)));
  const fifth = mul(fourth, mul(sub(squared, all(25)), all(1.0 / 55)));
  put(SERIES + 16, first);
  put(SERIES + 32, second);
  put(SERIES + 48, third);
  put(SERIES + 64, fourth);
  put(SERIES + 80, fifth);
  put(SERIES + 96, mul(fifth, mul(sub(squared, all(36)), all(1.0 / 78))));
}

/** Three more factors, by Horner's rule. */
/** @inline */
function lowerTerms(factors: usize, gap: v128, higher: v128): v128 {
  return add(
    spread(factors),
    mul(gap, add(spread(factors + 16), mul(gap, add(spread(factors + 32), mul(gap, higher))))),
  );
}

/** @inline */
function seriesShare(side: usize, gap: v128, work: u32): v128 {
  const higher = work === SMOOTH ? spread(side + 48) : lowerTerms(side + 48, gap, spread(side + 96));
  return lowerTerms(side, gap, higher);
}

const SHARES = memory.data(32, 16);

/** For keys that are far apart, or on opposite sides of the rest pose. */
function writeAnyShares(a: usize, b: usize, rest: usize, t: f32, weight: f32): void {
  const cosine = add(get(a + FOUR), all(1));
  const gap = sub(f32x4.abs(cosine), all(1));
  const from = mul(all(weight), arcShare(1 - t, gap));
  const to = v128.xor(mul(all(weight), arcShare(t, gap)), signsOf(cosine));
  const x = weighed(a, from, b, to, 0);
  const y = weighed(a, from, b, to, 16);
  const side = sideOf(cosines(x, y, weighed(a, from, b, to, 32), weighed(a, from, b, to, 48), rest));
  put(SHARES, v128.xor(from, side));
  put(SHARES + 16, v128.xor(to, side));
}

/** @inline */
function putRotations(out: usize, x: v128, y: v128, z: v128, w: v128, isFirst: bool, isLast: bool): void {
  if (!isFirst) {
    x = add(x, get(out));
    y = add(y, get(out + 16));
    z = add(z, get(out + 32));
    w = add(w, get(out + 48));
  }
  if (isLast && !isFirst) {
    putNormalized(out, x, y, z, w);
    return;
  }
  put(out, x);
  put(out + 16, y);
  put(out + 32, z);
  put(out + 48, w);
}

/** @inline */
function play(rig: Rig, clip: Clip, time: f64, weight: f32, isFirst: bool, isLast: bool): void {
  const key = keyAt(clip, time);
  const next = min(key + 1, clip.keys - 1);
  const keyTime = f64(load<f32>(clip.times + 4 * key));
  const span = f64(load<f32>(clip.times + 4 * next)) - keyTime;
  const t = span > 0 && time > keyTime ? f32((time - keyTime) / span) : f32(0);
  writeSeries(t, weight);

  const fours = rig.fours;
  const works = clip.works;
  const moves = rig.moves;
  let held = clip.poses;
  let a = held + key * fours * KEY_FOUR;
  let b = held + next * fours * KEY_FOUR;
  let out = rig.pose;
  for (let i: usize = 0; i < fours; i++, held += KEY_FOUR, a += KEY_FOUR, b += KEY_FOUR, out += FOUR) {
    const work = u32(load<u8>(works + i));
    if (work === HELD) {
      const w = all(weight);
      const x = mul(w, get(held));
      putRotations(out, x, mul(w, get(held + 16)), mul(w, get(held + 32)), mul(w, get(held + 48)), isFirst, isLast);
    } else {
      if (work === ANY) writeAnyShares(a, b, rig.rest + i * FOUR, t, weight);
      const from = work === ANY ? get(SHARES) : seriesShare(SERIES, get(a + FOUR), work);
      const to = work === ANY ? get(SHARES + 16) : seriesShare(SERIES + 4, get(a + FOUR), work);
      const x = weighed(a, from, b, to, 0);
      const y = weighed(a, from, b, to, 16);
      putRotations(out, x, y, weighed(a, from, b, to, 32), weighed(a, from, b, to, 48), isFirst, isLast);
    }
    const moved = load<u16>(moves + 2 * i);
    if (moved === 0) continue;
    if ((moved & 1) !== 0) playVectors(a, spread(SERIES), b, spread(SERIES + 4), out, TRANSLATIONS, isFirst);
    if (moved > 1) playVectors(a, spread(SERIES), b, spread(SERIES + 4), out, SCALES, isFirst);
  }
}

/**
 * Adds a clip's pose to a blend whose weights sum to 1. As in a plain blend, each rotation is taken the short way from
 * the rest pose. Every clip of a blend must be packed before the first is played.
 */
export function playClip(rigAt: usize, clipAt: usize, time: f64, weight: f32, isFirst: bool, isLast: bool): void {
  const rig = changetype<Rig>(rigAt);
  const clip = changetype<Clip>(clipAt);
  // Each case is compiled on its own.
  if (isFirst && isLast) play(rig, clip, time, weight, true, true);
  else if (isFirst) play(rig, clip, time, weight, true, false);
  else if (isLast) play(rig, clip, time, weight, false, true);
  else play(rig, clip, time, weight, false, false);
}
