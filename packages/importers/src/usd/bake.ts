import { lerp, makeTransform, matrixOf, mixTransforms } from "@crowdfarm/geometry";
import { COST } from "./file/budget.ts";
import type { Prim } from "./prim.ts";
import { transformOf } from "./rig.ts";
import { localMatrix, localTimes } from "./xform.ts";

/** How far straight lines may stray from the ops: as a part of the scale, and in metres. */
const TOLERANCE = 5e-5;
const MOST_HALVINGS = 12;
/** Where a span is tested. At its quarters alone, four whole turns would look like none. */
const PROBES = [0.5, 0.191, 0.854];

/**
 * A prim's ops as transforms that straight lines and arcs join: at its own samples, and between them where angles or
 * pivots make it curve. Undefined if it is still.
 */
export function bakedMotion(prim: Prim): { times: number[]; transforms: number[][] } | undefined {
  const keys = localTimes(prim);
  if (keys.length === 0) return undefined;
  const { budget, metersPerUnit, timeCodesPerSecond, framesPerSecond } = prim.stage;
  const at = (time: number) => {
    budget.spend(COST.instance);
    return transformOf(prim, localMatrix(prim, time));
  };
  const times = [keys[0]];
  const transforms = [at(keys[0])];

  const strays = (straight: number[], exact: number[]) => {
    const [a, b] = [matrixOf(straight), matrixOf(exact)];
    const scale = Math.hypot(...b.subarray(0, 9));
    return a.some((value, i) => Math.abs(value - b[i]) > TOLERANCE * (i < 9 ? scale : 1 / metersPerUnit));
  };
  const reach = (time: number, transform: number[], halvings: number) => {
    const [from, start] = [times[times.length - 1], transforms[transforms.length - 1]];
    // Keys on every frame are the animation as its maker saw it.
    const maySplit =
      halvings < MOST_HALVINGS &&
      time - from > (halvings === 0 ? 1.001 : 0.25) * (timeCodesPerSecond / framesPerSecond);
    const isCurved = (t: number) => {
      const straight = makeTransform();
      mixTransforms(start, 0, transform, 0, t, straight);
      return strays(straight, at(lerp(from, time, t)));
    };
    if (maySplit && PROBES.some(isCurved)) {
      const middle = splitOf(from, time);
      reach(middle, at(middle), halvings + 1);
      reach(time, transform, halvings + 1);
      return;
    }
    times.push(time);
    transforms.push(transform);
  };
  for (const time of keys.slice(1)) reach(time, at(time), 0);
  const moves = transforms.some((transform) => transform.some((value, i) => value !== transforms[0][i]));
  return moves ? { times, transforms } : undefined;
}

/** On a whole time code where there is one, so that nodes share their keys and frames are exact. */
function splitOf(from: number, to: number): number {
  const middle = (from + to) / 2;
  return Math.round(middle) > from && Math.round(middle) < to ? Math.round(middle) : middle;
}
