import { buildHuman } from "@crowdfarm/character";
import { quatFromEuler } from "@crowdfarm/geometry";
import fc from "fast-check";
import { expect, it } from "vitest";
import { anyClip } from "../../../../tests/support/arbitraries.ts";
import { seeded } from "../../../../tests/support/mutations.ts";
import { modelPoints } from "../../../../tests/support/three-judge.ts";
import { cutClip } from "../make-clip.ts";
import { denseClip, packClip, sparseClip, unpackClip } from "../pack.ts";
import { worldPoseAt } from "../rig/world-pose.ts";
import { mirrorClip } from "./mirror.ts";
import { changePoses, movePose } from "./poses.ts";
import { KeyReducer } from "./reduce.ts";

const human = buildHuman();
const { skeleton } = human;
const own = Object.fromEntries(human.clips.map((clip) => [clip.name, clip]));
const placeOf = (clip, time, joint) => worldPoseAt(skeleton, clip, time).places[skeleton.joints.indexOf(joint)];
const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));

function furthestMove(a, b, time) {
  const [from, to] = [a, b].map((clip) => modelPoints(human, clip, time));
  let furthest = 0;
  for (let i = 0; i < from.length; i += 3) {
    furthest = Math.max(furthest, Math.hypot(from[i] - to[i], from[i + 1] - to[i + 1], from[i + 2] - to[i + 2]));
  }
  return furthest;
}

it("leaves a clip as it is when nothing is asked", () => {
  for (const clip of [own.idle, own.climb, own.walk, own.stand_up])
    expect(cutClip(human, clip, {})).toStrictEqual(clip);
});

it("trims between keys, past the end, and to one pose", () => {
  const trimmed = cutClip(human, own.wave, { trim: [0.13, 99] });
  expect(trimmed.duration).toBeCloseTo(1.67);
  expect(placeOf(trimmed, 0.5, "RightHand")).toEqual(near(placeOf(own.wave, 0.63, "RightHand")));
  expect([...cutClip(human, own.wave, { trim: [1, 1] }).times]).toEqual([0]);
});

it("finds the seam of a part that does not loop, and closes it", () => {
  const looped = cutClip(human, own.wave, { trim: [0.1, 1.6], loop: true });
  // The hand sweeps once in 0.6 s.
  expect([0.6, 1.2]).toContainEqual(expect.closeTo(looped.duration, 1));
  expect(
    furthestMove(looped, { ...looped, poses: looped.poses.slice(-skeleton.restPose.length), times: [0] }, 0),
  ).toBeLessThan(1e-5);
});

it("takes the travel out of a walk that heads elsewhere, and puts it back", () => {
  const travelling = cutClip(human, own.walk, { rootMotion: "keep" });
  expect(travelling.gait).toBeUndefined();
  expect(placeOf(travelling, 1.05, "Hips")[2]).toBeCloseTo(1.3 * 1.05);
  const astray = changePoses(travelling, (pose) => movePose(skeleton, pose, [4, 0, -2], quatFromEuler([0, 130, 0])));
  const extracted = cutClip(human, astray, { rootMotion: "extract" });
  expect(extracted.gait).toMatchObject({ speed: expect.closeTo(1.3, 3), period: expect.closeTo(1.05, 3) });
  expect(placeOf(extracted, 0.4, "LeftFoot")).toEqual(near(placeOf(own.walk, 0.4, "LeftFoot"), 1));
});

it("mirrors a clip, and its gait's beat", () => {
  const [x, y, z] = placeOf(own.wave, 0.3, "RightHand");
  expect(placeOf(mirrorClip(skeleton, own.wave), 0.3, "LeftHand")).toEqual(near([-x, y, z]));
  expect(mirrorClip(skeleton, own.walk).gait.plant).toBeCloseTo(own.walk.gait.plant + 1.05 / 2);
});

it("drops keys while no vertex moves by more than the tolerance", () => {
  const reduced = new KeyReducer(human).reduce(own.walk, 0.01);
  expect(reduced.times.length).toBeLessThan(own.walk.times.length * 0.7);
  const worst = Math.max(
    ...Array.from(
      own.walk.times.filter((_, key) => key % 3 === 1),
      (time: number) => furthestMove(own.walk, reduced, time),
    ),
  );
  expect(worst).toBeLessThan(0.01);
  expect(worst).toBeGreaterThan(0.003);
});

it("packs a clip into a fifth of its size, to within 0.1 mm", () => {
  const packed = packClip(skeleton, own.run);
  expect(packed.levels.byteLength).toBeLessThan(own.run.poses.byteLength / 5);
  const unpacked = unpackClip(skeleton, packed);
  expect(unpacked.gait).toEqual(own.run.gait);
  expect(furthestMove(own.run, unpacked, 0.31)).toBeLessThan(1e-4);
});

it("stores only what moves in a clip, and loses nothing", () => {
  const sparse = sparseClip(own.cheer);
  expect(sparse.values.length).toBeLessThan(own.cheer.poses.length / 3);
  expect(denseClip(sparse)).toEqual(own.cheer);
});

it("stores any clip exactly, or in 16 bits to within a step", () => {
  const property = fc.property(anyClip(skeleton), (given) => {
    expect(denseClip(sparseClip(given))).toEqual(given);
    const { poses } = unpackClip(skeleton, packClip(skeleton, given));
    expect(Math.max(...poses.map((value, i) => Math.abs(value - given.poses[i])))).toBeLessThan(4 / 65_535);
  });
  fc.assert(property, seeded(20));
});
