import { ROTATION, TRANSFORM } from "@crowdfarm/geometry";
import { Euler, Quaternion } from "three";
import { expect, it } from "vitest";
import { settleRecipe } from "../recipe/index.ts";
import { buildHuman } from "./build-human.ts";
import { withSecondaryMotion } from "./secondary.ts";

const model = buildHuman(settleRecipe({ hair: "ponytail", coat: "long-coat" }));
const { joints, restPose } = model.skeleton;

function turnsOf({ times, poses }, joint) {
  const at = joints.indexOf(joint) * TRANSFORM + ROTATION;
  return Array.from(times, (_, key) => {
    return new Euler().setFromQuaternion(new Quaternion().fromArray(poses, key * restPose.length + at), "ZYX");
  });
}

it("swings a ponytail as far as a driven, damped oscillator goes", () => {
  const [sway, hertz, natural, damping, length] = [0.02, 1, 1.7, 0.4, 0.2 * 0.92];
  const times = Float32Array.from({ length: 201 }, (_, key) => key / 200 / hertz);
  const poses = Float32Array.from(
    [...times].flatMap((time) => [...restPose.with(0, sway * Math.sin(2 * Math.PI * hertz * time))]),
  );
  const [clip] = withSecondaryMotion({ ...model, clips: [{ name: "sway", duration: 1, times, poses }] }).clips;
  const ratio = hertz / natural;
  const lag = (sway * Math.hypot(ratio ** 2, 2 * damping * ratio)) / Math.hypot(1 - ratio ** 2, 2 * damping * ratio);
  expect(Math.max(...turnsOf(clip, "Ponytail").map(({ z }) => z)) / Math.atan(lag / length)).toBeCloseTo(1, 1);
});

it("keeps loops closed, swings coat tails only away from the legs, and moves no other joint", () => {
  const [before, after] = [model, withSecondaryMotion(model)].map(({ clips }) =>
    clips.find(({ name }) => name === "run"),
  );
  expect(after.poses.slice(-restPose.length)).toEqual(after.poses.slice(0, restPose.length));
  const tails = turnsOf(after, "LeftCoatTail").map(({ x }) => x);
  expect(Math.min(...tails)).toBeGreaterThan(-1e-6);
  expect(Math.max(...tails)).toBeGreaterThan(0.2);
  const changed = [...after.poses.keys()].filter((i) => after.poses[i] !== before.poses[i]);
  const moved = new Set(changed.map((i) => joints[Math.floor((i % restPose.length) / TRANSFORM)]));
  expect([...moved].sort()).toEqual(["LeftCoatTail", "Ponytail", "RightCoatTail"]);
});
