import { type Clip, jointMatrices, type Skeleton, samplePose } from "@crowdfarm/character";
import { AFFINE, clamp, type Vec3 } from "@crowdfarm/geometry";
import { type Chain, placeOf } from "./chains.ts";

const SAMPLES_PER_SECOND = 120;
const MOST_SAMPLES = 600;
/** In chain lengths: a tip that never comes this near the ground does not stand on it; and is lifted from this height. */
const THICKEST_SOLE = 0.15;
const MOST_LIFT = 0.012;
/** A tip that is down slips less than this many chain lengths a second, or this share of the body's speed. */
const MOST_SPEED = 0.3;
const MOST_SLIP = 0.5;

/** What one tip does through a clip, at even steps round its loop. */
export interface Touches {
  places: Vec3[];
  isDown: boolean[];
  /** Its height when it is down: a wrist is not the palm. */
  sole: number;
}

/** For each chain. `speed` is that of the ground under the clip. */
export function findTouches(skeleton: Skeleton, chains: Chain[], clip: Clip, speed: number): Touches[] {
  const count = clamp(Math.round(clip.duration * SAMPLES_PER_SECOND), 1, MOST_SAMPLES);
  const step = clip.duration / count;
  const pose = skeleton.restPose.slice();
  const matrices = new Float64Array(AFFINE * skeleton.joints.length);
  const samples = Array.from({ length: count }, (_, i) => {
    samplePose(clip, i * step, pose);
    jointMatrices(skeleton, pose, matrices);
    return chains.map(({ tip }) => placeOf(matrices, tip));
  });
  return chains.map(({ length }, chain) => {
    const places = samples.map((sample) => sample[chain]);
    const heights = places.map(([, y]) => y).sort((a, b) => a - b);
    // Not the very lowest, which may be a dip between two keys.
    const low = heights[Math.floor(count / 8)];
    const stands = Math.abs(low) < THICKEST_SOLE * length;
    const isDown = places.map(([, y], i) => {
      const [from, to] = [places.at(i - 1) as Vec3, places[(i + 1) % count]];
      const slip = Math.hypot(to[0] - from[0], to[2] - from[2] + 2 * step * speed);
      return (
        stands && y < low + MOST_LIFT * length && slip <= 2 * step * Math.max(MOST_SPEED * length, MOST_SLIP * speed)
      );
    });
    return { places, isDown, sole: stands ? Math.max(0, low) : 0 };
  });
}
