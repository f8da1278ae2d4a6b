// A pose is stored in fours of transforms, with a transform in each lane: the x, y, z and w of their rotations, the x, y
// and z of their translations, and those of their scales.
import { add, all, div, most, mul, sub } from "../lib/lanes";
import { backs, dot3, fronts, get, highs, isAnySet, lows, MATRIX, put } from "./vectors";

export const TRANSLATIONS: usize = 4 * 16;
export const SCALES: usize = 7 * 16;
export const FOUR: usize = 10 * 16;
/** Bytes of a transform as the character package lays it out: translation, rotation, scale. */
const TRANSFORM: usize = 40;

/** sin(tθ) / sin(θ), as a series in `gap`, which is cos(θ) - 1 (Eberly, 2011). Neighbouring keys need few terms. */
/** @inline */
export function arcShare(t: f32, gap: v128): v128 {
  const squared = t * t;
  const first = mul(gap, all(t * (squared - 1) * f32(1.0 / 3)));
  const second = mul(first, mul(gap, all((squared - 4) * 0.1)));
  let term = mul(second, mul(gap, all((squared - 9) * f32(1.0 / 21))));
  let sum = add(add(all(t), first), add(second, term));
  for (let i: f32 = 4; i < 30 && isAnySet(f32x4.gt(f32x4.abs(term), all(2e-6))); i++) {
    term = mul(term, mul(gap, all((squared - i * i) / (i * (2 * i + 1)))));
    sum = add(sum, term);
  }
  return sum;
}

/** @inline */
export function signsOf(v: v128): v128 {
  return v128.xor(v, f32x4.abs(v));
}

/** Of some rotations with those of a four. */
/** @inline */
export function cosines(x: v128, y: v128, z: v128, w: v128, four: usize): v128 {
  return add(add(mul(x, get(four)), mul(y, get(four + 16))), add(mul(z, get(four + 32)), mul(w, get(four + 48))));
}

/** A rotation of no length stays as it is, and its matrix turns nothing. */
/** @inline */
export function putNormalized(four: usize, x: v128, y: v128, z: v128, w: v128): void {
  const squared = add(add(mul(x, x), mul(y, y)), add(mul(z, z), mul(w, w)));
  const factor = div(all(1), f32x4.sqrt(most(squared, all(1e-30))));
  put(four, mul(x, factor));
  put(four + 16, mul(y, factor));
  put(four + 32, mul(z, factor));
  put(four + 48, mul(w, factor));
}

/** @inline */
export function weighed(a: usize, aShare: v128, b: usize, bShare: v128, at: usize): v128 {
  return add(mul(aShare, get(a + at)), mul(bShare, get(b + at)));
}

/** Swaps the rows and the columns of four vectors, each of which is `from` or `to` bytes after the one before. */
/** @inline */
function transpose(at: usize, from: usize, out: usize, to: usize): void {
  const low01 = lows(get(at), get(at + from));
  const high01 = highs(get(at), get(at + from));
  const low23 = lows(get(at + 2 * from), get(at + 3 * from));
  const high23 = highs(get(at + 2 * from), get(at + 3 * from));
  put(out, fronts(low01, low23));
  put(out + to, backs(low01, low23));
  put(out + 2 * to, fronts(high01, high23));
  put(out + 3 * to, backs(high01, high23));
}

/** Four transforms, from the character package's layout. Each step writes over what the one before had to spare. */
/** @inline */
export function packFour(transforms: usize, four: usize): void {
  transpose(transforms + 24, TRANSFORM, four + SCALES - 16, 16);
  const scaleX = get(four + SCALES);
  transpose(transforms, TRANSFORM, four + TRANSLATIONS, 16);
  put(four + SCALES, scaleX);
  transpose(transforms + 12, TRANSFORM, four, 16);
}

export function packPose(transforms: usize, fours: usize, out: usize): void {
  for (let at: usize = 0; at < fours * FOUR; at += FOUR) packFour(transforms + at, out + at);
}

export function unpackPose(pose: usize, fours: usize, out: usize): void {
  for (let at: usize = 0; at < fours * FOUR; at += FOUR) {
    transpose(pose + at + SCALES - 16, 16, out + at + 24, TRANSFORM);
    transpose(pose + at + TRANSLATIONS, 16, out + at, TRANSFORM);
    transpose(pose + at, 16, out + at + 12, TRANSFORM);
  }
}

export function copyPose(pose: usize, fours: usize, out: usize): void {
  for (let at: usize = 0; at < fours * FOUR; at += 32) {
    put(out + at, get(pose + at));
    put(out + at + 16, get(pose + at + 16));
  }
}

/** As USD mixes time samples. The rotations must be of unit length, and `out` may be an input. */
export function mixPoses(a: usize, b: usize, share: f32, fours: usize, out: usize): void {
  const t = all(share);
  for (const end = out + fours * FOUR; out < end; a += FOUR, b += FOUR, out += FOUR) {
    const cosine = cosines(get(a), get(a + 16), get(a + 32), get(a + 48), b);
    const gap = sub(f32x4.abs(cosine), all(1));
    const from = arcShare(1 - share, gap);
    const to = v128.xor(arcShare(share, gap), signsOf(cosine));
    put(out, weighed(a, from, b, to, 0));
    put(out + 16, weighed(a, from, b, to, 16));
    put(out + 32, weighed(a, from, b, to, 32));
    put(out + 48, weighed(a, from, b, to, 48));
    for (let at = TRANSLATIONS; at < FOUR; at += 32) {
      put(out + at, add(get(a + at), mul(t, sub(get(b + at), get(a + at)))));
      put(out + at + 16, add(get(a + at + 16), mul(t, sub(get(b + at + 16), get(a + at + 16)))));
    }
  }
}

/** The nine entries of four joints' own matrices, column by column, with a joint in each lane. */
const LOCAL = memory.data(9 * 16, 16);

/** @inline */
function writeLocalMatrices(four: usize): void {
  const x = get(four);
  const y = get(four + 16);
  const z = get(four + 32);
  const w = get(four + 48);
  const x2 = add(x, x);
  const y2 = add(y, y);
  const z2 = add(z, z);
  const one = all(1);
  const scaleX = get(four + SCALES);
  put(LOCAL, mul(scaleX, sub(one, add(mul(y, y2), mul(z, z2)))));
  put(LOCAL + 16, mul(scaleX, add(mul(x, y2), mul(w, z2))));
  put(LOCAL + 32, mul(scaleX, sub(mul(x, z2), mul(w, y2))));
  const scaleY = get(four + SCALES + 16);
  put(LOCAL + 48, mul(scaleY, sub(mul(x, y2), mul(w, z2))));
  put(LOCAL + 64, mul(scaleY, sub(one, add(mul(x, x2), mul(z, z2)))));
  put(LOCAL + 80, mul(scaleY, add(mul(y, z2), mul(w, x2))));
  const scaleZ = get(four + SCALES + 32);
  put(LOCAL + 96, mul(scaleZ, add(mul(x, z2), mul(w, y2))));
  put(LOCAL + 112, mul(scaleZ, sub(mul(y, z2), mul(w, x2))));
  put(LOCAL + 128, mul(scaleZ, sub(one, add(mul(x, x2), mul(y, y2)))));
}

/** Forward kinematics. `parents` has the address of each joint's parent's matrix. */
export function jointMatrices(pose: usize, parents: usize, joints: usize, out: usize): void {
  // The last joint's matrix, which is most often the next one's parent. Reading it back would hold the chain up.
  let x = get(out - MATRIX);
  let y = get(out - MATRIX + 16);
  let z = get(out - MATRIX + 32);
  let origin = get(out - MATRIX + 48);
  for (const end = parents + 4 * joints; parents < end; pose += FOUR) {
    writeLocalMatrices(pose);
    const last = min(end, parents + 16);
    let lane: usize = 0;
    do {
      const parent = usize(load<u32>(parents));
      if (parent + MATRIX !== out) {
        x = get(parent);
        y = get(parent + 16);
        z = get(parent + 32);
        origin = get(parent + 48);
      }
      origin = add(origin, column(x, y, z, pose + lane + TRANSLATIONS));
      const ownX = column(x, y, z, lane + LOCAL);
      const ownY = column(x, y, z, lane + LOCAL + 48);
      z = column(x, y, z, lane + LOCAL + 96);
      x = ownX;
      y = ownY;
      put(out, x);
      put(out + 16, y);
      put(out + 32, z);
      put(out + 48, origin);
      out += MATRIX;
      lane += 4;
      parents += 4;
    } while (parents < last);
  }
}

/** One lane of three vectors, under a matrix. */
/** @inline */
function column(x: v128, y: v128, z: v128, at: usize): v128 {
  return dot3(x, v128.load32_splat(at), y, v128.load32_splat(at, 16), z, v128.load32_splat(at, 32));
}

/** The weights of the blend shapes are the translations of the transforms after the joints. */
/** @inline */
export function shapeWeight(pose: usize, joints: i32, shape: i32): f32 {
  const transform = usize(joints + shape / 3);
  return load<f32>(pose + (transform >> 2) * FOUR + TRANSLATIONS + 16 * usize(shape % 3) + 4 * (transform & 3));
}
