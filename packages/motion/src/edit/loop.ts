import { type Clip, type Model, pointsAt, probesOf, whichLoop } from "@crowdfarm/character";
import { multiplyQuats, ROTATION, slerp, smoothstep, TRANSFORM } from "@crowdfarm/geometry";
import { evenTimes, inverse, newQuat, quatAt } from "../maths.ts";
import { changePoses, poseOfKey } from "./poses.ts";
import { groundCentre } from "./root-motion.ts";
import { trimClip } from "./trim.ts";

const RATE = 60;
/** The seam is looked for within this part of the clip at each end, and within this many seconds. */
const SEARCH = 1 / 3;
const MOST_SEARCH_SECONDS = 3;
/** Poses are compared now and this many samples later, so that they also move alike. */
const LOOK_AHEAD = 4;
const BLEND_SECONDS = 0.5;

/** The part of a clip whose ends are most alike, wherever the body has travelled to. */
export function cutAtSeam(model: Model, clip: Clip): Clip {
  const times = evenTimes(clip.duration, RATE);
  const count = Math.floor(Math.min(times.length * SEARCH, MOST_SEARCH_SECONDS * RATE));
  if (count <= LOOK_AHEAD) return clip;
  const { body, skeleton } = probesOf(model);
  const shapeAt = (time: number) => {
    const points = pointsAt(body, skeleton, clip, time);
    const centre = groundCentre(points);
    return points.map((value, i) => value - centre[i % 3]);
  };
  const gap = (a: Float32Array, b: Float32Array) => {
    let sum = 0;
    for (let i = 0; i < a.length; i++) sum += (a[i] - b[i]) ** 2;
    return sum;
  };
  const late = times.length - count;
  const [starts, ends] = [times.subarray(0, count), times.subarray(late)].map((part) => Array.from(part, shapeAt));
  const gaps = starts.map((start) => ends.map((end) => gap(start, end)));

  let best = { cost: whichLoop(model, [clip])[0] ? 2 * gaps[0][count - 1] : Infinity, from: 0, to: clip.duration };
  for (let i = 0; i + LOOK_AHEAD < count; i++) {
    for (let j = 0; j + LOOK_AHEAD < count; j++) {
      const cost = gaps[i][j] + gaps[i + LOOK_AHEAD][j + LOOK_AHEAD];
      if (cost < best.cost) best = { cost, from: times[i], to: times[late + j] };
    }
  }
  return trimClip(clip, best.from, best.to);
}

/** Eases the end of a clip that plays in place into its first pose. */
export function closeLoop(clip: Clip): Clip {
  const lastKey = clip.times.length - 1;
  const [first, last] = [poseOfKey(clip, 0), poseOfKey(clip, lastKey)];
  const blendFrom = Math.max(0, clip.duration - BLEND_SECONDS);
  return changePoses(clip, (pose, time, key) => {
    if (key === lastKey) return pose.set(first);
    if (time <= blendFrom) return;
    const share = smoothstep(blendFrom, clip.duration, time);
    for (let at = ROTATION; at < pose.length; at += TRANSFORM) {
      const closing = multiplyQuats(quatAt(first, at), inverse(quatAt(last, at)));
      slerp(newQuat(), 0, closing, 0, share, closing, 0);
      const turned = multiplyQuats(closing, quatAt(pose, at));
      for (let i = at - ROTATION; i < at - ROTATION + TRANSFORM; i++) pose[i] += share * (first[i] - last[i]);
      pose.set(turned, at);
    }
  });
}
