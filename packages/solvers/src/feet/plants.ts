import type { Clip } from "@crowdfarm/character";
import { clamp } from "@crowdfarm/geometry";
import { type Legs, USUAL_SOLE } from "./legs.ts";

// Lengths are metres on an average adult.

const SAMPLES_PER_SECOND = 120;
const MOST_SAMPLES = 2400;
/** A foot is planted while it is this low, and this slow over the ground. */
const MOST_LIFT = 0.05;
const MOST_SPEED = 0.35;
/** Keyed gaits keep their feet far from still, so in them a foot may have this share of the body's speed. */
const MOST_SLIP = 0.5;
/** Seconds. Anything shorter is a flicker. */
const LEAST_SWING = 0.1;
const LEAST_PLANT = 0.03;
/** Seconds. Nothing further off matters yet. */
const HORIZON = 1;

/**
 * What one foot does through a clip, at even steps round its loop. Times are the clip's. Each step has:
 * - `DEPTH`: seconds to the nearest landing or lift, above 0 in a plant and below it in a swing. Mixes of it time a blend's.
 * - `TO_LAND`: seconds to the next landing. In the first half of a plant, it is the last one, and below 0.
 * - `LAND_X` and `LAND_Z`: where that landing is, in the model's space.
 */
export type Plants = Float32Array;
export const [DEPTH, TO_LAND, LAND_X, LAND_Z, PLANT] = [0, 1, 2, 3, 4];

/** For the left foot and the right. `speed` is that of the ground under the clip. */
export function findPlants(legs: Legs, index: number, { duration }: Clip, speed: number): Plants[] {
  const count = clamp(Math.round(duration * SAMPLES_PER_SECOND), 1, MOST_SAMPLES);
  const step = duration / count || 1;
  const samples = Array.from({ length: count }, (_, i) => {
    legs.poseClip(index, i * step);
    return legs.sides.map(({ x, z, lift }) => ({ x, z, lift }));
  });
  const mostSpeed = Math.max(MOST_SPEED * legs.size, MOST_SLIP * speed);

  return legs.sides.map(({ soleLength }, side) => {
    // A cartoon has short legs and long feet.
    const mostLift = MOST_LIFT * Math.max(legs.size, soleLength / USUAL_SOLE);
    const at = (i: number) => samples[(i + count) % count][side];
    let isDown = samples.map((_, i) => {
      const [from, to] = [at(i - 1), at(i + 1)];
      const slip = Math.hypot(to.x - from.x, to.z - from.z + 2 * step * speed) / (2 * step);
      return at(i).lift < mostLift && slip < mostSpeed;
    });
    isDown = runsOf(isDown).map(({ since, until }, i) => isDown[i] || (since + until) * step < LEAST_SWING);
    isDown = runsOf(isDown).map(({ since, until }, i) => isDown[i] && (since + until) * step >= LEAST_PLANT);

    const runs = runsOf(isDown);
    const toLand = runs.map(({ since, until }, i) => {
      if (!isDown[i]) return until;
      return since <= until ? -since : until + runs[(i + Math.ceil(until)) % count].until + 0.5;
    });
    return Float32Array.from(
      toLand.flatMap((steps, i) => {
        const { since, until } = runs[i];
        const { x, z } = at(Number.isFinite(steps) ? i + Math.ceil(steps) : i);
        const depth = (isDown[i] ? 1 : -1) * Math.min(since * step, until * step, HORIZON);
        return [depth, clamp(steps * step, -HORIZON, HORIZON), x, z];
      }),
    );
  });
}

/** For each value of a loop, the steps since it last changed and until it next does, halfway between two samples. */
function runsOf(values: boolean[]): { since: number; until: number }[] {
  const count = values.length;
  const runs = values.map(() => ({ since: Number.POSITIVE_INFINITY, until: Number.POSITIVE_INFINITY }));
  for (let i = 0; i < 2 * count; i++) {
    const [before, here] = [i % count, (i + 1) % count];
    runs[here].since = values[here] === values[before] ? runs[before].since + 1 : 0.5;
    const [after, there] = [count - 1 - before, count - 1 - here];
    runs[there].until = values[there] === values[after] ? runs[after].until + 1 : 0.5;
  }
  return runs;
}
