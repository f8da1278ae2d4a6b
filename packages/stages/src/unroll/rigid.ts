import { decomposeAffine, type RigidSplit } from "@crowdfarm/character";
import { AFFINE, mixTransforms, multiplyAffines, ROTATION, SCALE, TRANSFORM } from "@crowdfarm/geometry";
import { nearestHalf, type Sample } from "@crowdfarm/usd";
import type { Exposed } from "./exposures.ts";
import type { SplitErrorMeter } from "./split-error.ts";

/** Rounding leaves this much in scales that are 1. Without it they repeat, and are stored once. */
const SCALE_NOISE = 2e-5;
/** Radians. USD interpolates half-precision orientations in half precision. */
const HALF_DOUBT = 2e-3;

export interface RigidBody {
  split: RigidSplit;
  isHalf: boolean;
  /** Around its poses. */
  bounds: Float64Array;
}

/**
 * A prototype's segments through its exposures, which the meter is shown. Between two frames of one leader, the
 * shutter's ends get no samples if interpolation comes within `tolerancePx` of them.
 */
export function poseSegments(body: RigidBody, exposed: Exposed[], tolerancePx: number, meter: SplitErrorMeter) {
  const shown: Float32Array[] = [];
  for (const { skinning } of exposed) shown.push(transformsOf(body, skinning, shown.at(-1)));
  const sights = exposed.map((moment) => meter.sightsOf(moment, body.bounds));
  /** The moments that get no sample, each with the doubt in its orientations. */
  const interpolated = new Map<number, number>();
  const onFrames = [...exposed.keys()].filter((i) => exposed[i].offset === 0);
  for (const [i, to] of tolerancePx > 0 ? onFrames.slice(1).entries() : []) {
    const from = onFrames[i];
    if (exposed[to].frame !== exposed[from].frame + 1 || exposed[to].leader !== exposed[from].leader) continue;
    const isStill = gapBetween(body.split, shown[from], shown[to]) === 0;
    const guesses = exposed.slice(from + 1, to).map(({ frame, offset }, after) => {
      const guess = shown[from].slice();
      if (!isStill) mixTransforms(shown[from], 0, shown[to], 0, frame + offset - exposed[from].frame, guess);
      return { moment: from + 1 + after, guess };
    });
    const areClose = guesses.every(({ moment, guess }) => {
      const gap = gapBetween(body.split, guess, shown[moment]);
      return sights[moment].every(({ pixelsPerMetre }) => gap * pixelsPerMetre <= tolerancePx);
    });
    for (const { moment, guess } of areClose ? guesses : []) {
      shown[moment] = guess;
      interpolated.set(moment, body.isHalf && !isStill ? HALF_DOUBT : 0);
    }
  }
  return exposed.flatMap(({ frame, offset, skinning }, i): Sample<Float32Array>[] => {
    meter.measure(body.split, skinning, shown[i], sights[i], interpolated.get(i) ?? 0);
    return interpolated.has(i) ? [] : [[frame + offset, shown[i]]];
  });
}

const matrix = new Float64Array(AFFINE);

/** Each orientation has the sign of the one before, for renderers that interpolate them as plain vectors. */
function transformsOf({ split, isHalf }: RigidBody, skinning: Float64Array, before?: Float32Array): Float32Array {
  const out = new Float32Array(split.segments.length * TRANSFORM);
  split.segments.forEach(({ joint, bind }, segment) => {
    const at = segment * TRANSFORM;
    multiplyAffines(skinning, joint * AFFINE, bind, 0, matrix, 0);
    decomposeAffine(matrix, 0, out, at);
    let agreement = 0;
    for (let i = at + ROTATION; before && i < at + SCALE; i++) agreement += out[i] * before[i];
    for (let i = at + ROTATION; i < at + SCALE; i++) {
      out[i] = (agreement < 0 ? -1 : 1) * (isHalf ? nearestHalf(out[i]) : out[i]);
    }
    for (let i = at + SCALE; i < at + TRANSFORM; i++) if (Math.abs(out[i] - 1) < SCALE_NOISE) out[i] = 1;
  });
  return out;
}

/** A bound in metres on how far a vertex is moved by one set of transforms in place of another. */
function gapBetween({ segments }: RigidSplit, a: Float32Array, b: Float32Array): number {
  const apart = (from: number, to: number) => {
    let sum = 0;
    for (let i = from; i < to; i++) sum += (a[i] - b[i]) ** 2;
    return Math.sqrt(sum);
  };
  return segments.reduce((most, { radius }, segment) => {
    const at = segment * TRANSFORM;
    const scale = Math.max(Math.abs(b[at + SCALE]), Math.abs(b[at + SCALE + 1]), Math.abs(b[at + SCALE + 2]));
    const swing = 2 * scale * apart(at + ROTATION, at + SCALE) + apart(at + SCALE, at + TRANSFORM);
    return Math.max(most, apart(at, at + ROTATION) + radius * swing);
  }, 0);
}
