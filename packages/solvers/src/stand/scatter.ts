import type { Stream } from "@crowdfarm/common";
import { InputError } from "@crowdfarm/common";
import { lerp, PointGrid } from "@crowdfarm/geometry";
import type { Region } from "../regions/shape.ts";

export interface Spacing {
  /** Metres between agents. */
  wanted: number;
  /** How close they may be pushed when the area fills up. */
  least: number;
}

/** Places that miss the region before it counts as empty. */
const MOST_MISSES = 200_000;
/** Places too near a neighbour before the spacing gives way, and before the area counts as full. */
const TRIES_TO_TIGHTEN = 40;
const TRIES_TO_GIVE_UP = 2000;
const TIGHTENING = 0.95;

/**
 * Throws darts for one agent after another. An agent's place depends only on those before it, so raising the count
 * leaves them where they were.
 */
export function scatter(region: Region, count: number, spacing: Spacing, random: Stream): Float32Array {
  const positions = new Float32Array(3 * count);
  const placed = new PointGrid(spacing.wanted);
  let apart = spacing.wanted;
  for (let agent = 0; agent < count; agent++) {
    for (let draw = 0, misses = 0, crowded = 0; ; draw += 2) {
      const x = Math.fround(lerp(region.low[0], region.high[0], random(agent, draw)));
      const z = Math.fround(lerp(region.low[1], region.high[1], random(agent, draw + 1)));
      const y = region.heightAt(x, z);
      if (Number.isNaN(y)) {
        if (++misses < MOST_MISSES) continue;
        throw crowded > 0 ? fullArea(agent, count, apart) : new InputError(NOWHERE);
      }
      if (apart === 0 || !placed.hasNearerThan(apart, x, 0, z)) {
        positions.set([x, y, z], 3 * agent);
        placed.add(x, 0, z);
        break;
      }
      if (++crowded % TRIES_TO_TIGHTEN === 0) apart = Math.max(spacing.least, apart * TIGHTENING);
      if (crowded === TRIES_TO_GIVE_UP) throw fullArea(agent, count, apart);
    }
  }
  return positions;
}

const NOWHERE =
  "the area has nowhere to stand. Check that it lies over level ground, and that not all of it is excluded";

function fullArea(placed: number, count: number, apart: number): InputError {
  return new InputError(
    `only ${placed} of ${count} agents fit in the area ${Number(apart.toPrecision(3))} m apart. Lower the count or the spacing, or widen the area`,
  );
}
