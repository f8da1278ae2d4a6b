// Poses as the character package lays them out, four transforms at a time. Each has room for a whole last four.
import { add, all, div, most, mul, sub } from "../lib/lanes";
import { backs, dot3, fronts, get, highs, isAnySet, lows, MATRIX, put, spread, sums, ws, xs, ys, zs } from "./vectors";

const TRANSFORM: usize = 40;
const ROTATION: usize = 12;
/** Where a vector starts whose last three lanes are the scale. */
const SCALE: usize = 24;
const FOUR: usize = 4 * TRANSFORM;

export function copyPose(pose: usize, out: usize, transforms: i32): void {
  for (let at: usize = 0; at < usize((transforms + 3) >> 2) * FOUR; at += 16) put(out + at, get(pose + at));
}

/** sin(tθ) / sin(θ), as a series in `gap`, which is cos(θ) - 1 (Eberly, 2011). Neighbouring keys need few terms. */
/** @inline */
export function arcShare(t: f32, gap: v128): v128 {
  const squared = t * t;
  const first = mul(gap, all((t * (squared - 1)) / 3));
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

/** @inline */
function rotationOf(four: usize, joint: usize): v128 {
  return get(four + joint * TRANSFORM + ROTATION);
}

/** The dot products of four pairs of rotations. */
/** @inline */
function cosines(a: usize, b: usize): v128 {
  return sums(
    mul(rotationOf(a, 0), rotationOf(b, 0)),
    mul(rotationOf(a, 1), rotationOf(b, 1)),
    mul(rotationOf(a, 2), rotationOf(b, 2)),
    mul(rotationOf(a, 3), rotationOf(b, 3)),
  );
}

/** `out` may be an input. The translation and the scale each spill a lane into the rotation, which is written last. */
/** @inline */
function mixTransform(a: usize, b: usize, t: v128, aShare: v128, bShare: v128, out: usize): void {
  const rotation = add(mul(aShare, get(a + ROTATION)), mul(bShare, get(b + ROTATION)));
  put(out, add(get(a), mul(t, sub(get(b), get(a)))));
  put(out + SCALE, add(get(a + SCALE), mul(t, sub(get(b + SCALE), get(a + SCALE)))));
  put(out + ROTATION, rotation);
}

/** As USD mixes time samples. The rotations must be of unit length. */
export function mixPoses(a: usize, b: usize, share: f32, out: usize, transforms: i32): void {
  const t = all(share);
  for (let left = transforms; left > 0; left -= 4, a += FOUR, b += FOUR, out += FOUR) {
    const cosine = cosines(a, b);
    const gap = sub(f32x4.abs(cosine), all(1));
    const from = arcShare(1 - share, gap);
    const to = v128.xor(arcShare(share, gap), signsOf(cosine));
    mixTransform(a, b, t, xs(from), xs(to), out);
    mixTransform(a + TRANSFORM, b + TRANSFORM, t, ys(from), ys(to), out + TRANSFORM);
    mixTransform(a + 2 * TRANSFORM, b + 2 * TRANSFORM, t, zs(from), zs(to), out + 2 * TRANSFORM);
    mixTransform(a + 3 * TRANSFORM, b + 3 * TRANSFORM, t, ws(from), ws(to), out + 3 * TRANSFORM);
  }
}

/** @inline */
function addTransform(pose: usize, weight: v128, signed: v128, sum: usize, out: usize): void {
  const rotation = add(get(sum + ROTATION), mul(signed, get(pose + ROTATION)));
  const scale = add(get(sum + SCALE), mul(weight, get(pose + SCALE)));
  put(out, add(get(sum), mul(weight, get(pose))));
  put(out + SCALE, scale);
  put(out + ROTATION, rotation);
}

/** Writes `sum` plus a share of a pose, whose rotations are taken the short way from those of `rest`. */
export function addPose(pose: usize, rest: usize, share: f32, sum: usize, out: usize, transforms: i32): void {
  const weight = all(share);
  for (let left = transforms; left > 0; left -= 4, pose += FOUR, rest += FOUR, sum += FOUR, out += FOUR) {
    const signed = v128.bitselect(f32x4.neg(weight), weight, f32x4.lt(cosines(pose, rest), all(0)));
    addTransform(pose, weight, xs(signed), sum, out);
    addTransform(pose + TRANSFORM, weight, ys(signed), sum + TRANSFORM, out + TRANSFORM);
    addTransform(pose + 2 * TRANSFORM, weight, zs(signed), sum + 2 * TRANSFORM, out + 2 * TRANSFORM);
    addTransform(pose + 3 * TRANSFORM, weight, ws(signed), sum + 3 * TRANSFORM, out + 3 * TRANSFORM);
  }
}

/** A rotation of no length stays as it is, and its matrix turns nothing. */
export function normalizeRotations(pose: usize, transforms: i32): void {
  for (let left = transforms; left > 0; left -= 4, pose += FOUR) {
    const factor = div(all(1), f32x4.sqrt(most(cosines(pose, pose), all(1e-30))));
    put(pose + ROTATION, mul(rotationOf(pose, 0), xs(factor)));
    put(pose + TRANSFORM + ROTATION, mul(rotationOf(pose, 1), ys(factor)));
    put(pose + 2 * TRANSFORM + ROTATION, mul(rotationOf(pose, 2), zs(factor)));
    put(pose + 3 * TRANSFORM + ROTATION, mul(rotationOf(pose, 3), ws(factor)));
  }
}

/** The nine entries of four joints' own matrices, column by column, with a joint in each lane. */
const LOCAL = memory.data(9 * 16, 16);

/** @inline */
function writeLocalMatrices(four: usize): void {
  const xy01 = lows(rotationOf(four, 0), rotationOf(four, 1));
  const xy23 = lows(rotationOf(four, 2), rotationOf(four, 3));
  const zw01 = highs(rotationOf(four, 0), rotationOf(four, 1));
  const zw23 = highs(rotationOf(four, 2), rotationOf(four, 3));
  const x = fronts(xy01, xy23);
  const y = backs(xy01, xy23);
  const z = fronts(zw01, zw23);
  const w = backs(zw01, zw23);
  const x2 = add(x, x);
  const y2 = add(y, y);
  const z2 = add(z, z);

  const s0 = get(four + SCALE);
  const s1 = get(four + SCALE + TRANSFORM);
  const s2 = get(four + SCALE + 2 * TRANSFORM);
  const s3 = get(four + SCALE + 3 * TRANSFORM);
  const scaleX = backs(lows(s0, s1), lows(s2, s3));
  const scaleY = fronts(highs(s0, s1), highs(s2, s3));
  const scaleZ = backs(highs(s0, s1), highs(s2, s3));

  const one = all(1);
  put(LOCAL, mul(scaleX, sub(one, add(mul(y, y2), mul(z, z2)))));
  put(LOCAL + 16, mul(scaleX, add(mul(x, y2), mul(w, z2))));
  put(LOCAL + 32, mul(scaleX, sub(mul(x, z2), mul(w, y2))));
  put(LOCAL + 48, mul(scaleY, sub(mul(x, y2), mul(w, z2))));
  put(LOCAL + 64, mul(scaleY, sub(one, add(mul(x, x2), mul(z, z2)))));
  put(LOCAL + 80, mul(scaleY, add(mul(y, z2), mul(w, x2))));
  put(LOCAL + 96, mul(scaleZ, add(mul(x, z2), mul(w, y2))));
  put(LOCAL + 112, mul(scaleZ, sub(mul(y, z2), mul(w, x2))));
  put(LOCAL + 128, mul(scaleZ, sub(one, add(mul(x, x2), mul(y, y2)))));
}

/** @inline */
function writeJointMatrix(four: usize, parents: usize, matrices: usize, out: usize, lane: usize): void {
  const parent = matrices + usize(load<i32>(parents + 4 * lane)) * MATRIX;
  const x = get(parent);
  const y = get(parent + 16);
  const z = get(parent + 32);
  const local = LOCAL + 4 * lane;
  const place = four + lane * TRANSFORM;
  const own = out + lane * MATRIX;
  put(own, dot3(x, spread(local), y, spread(local + 16), z, spread(local + 32)));
  put(own + 16, dot3(x, spread(local + 48), y, spread(local + 64), z, spread(local + 80)));
  put(own + 32, dot3(x, spread(local + 96), y, spread(local + 112), z, spread(local + 128)));
  put(own + 48, add(get(parent + 48), dot3(x, spread(place), y, spread(place + 4), z, spread(place + 8))));
}

/** Forward kinematics. A root's parent is -1, so the matrix before the first must be the identity. */
export function jointMatrices(pose: usize, parents: usize, joints: i32, matrices: usize): void {
  for (let left = joints, out = matrices; left > 0; left -= 4, pose += FOUR, parents += 16, out += 4 * MATRIX) {
    writeLocalMatrices(pose);
    writeJointMatrix(pose, parents, matrices, out, 0);
    writeJointMatrix(pose, parents, matrices, out, 1);
    writeJointMatrix(pose, parents, matrices, out, 2);
    writeJointMatrix(pose, parents, matrices, out, 3);
  }
}

/** The weights of the blend shapes are the translations of the transforms after the joints. */
/** @inline */
export function shapeWeight(pose: usize, joints: i32, shape: i32): f32 {
  return load<f32>(pose + usize(joints + shape / 3) * TRANSFORM + 4 * usize(shape % 3));
}
