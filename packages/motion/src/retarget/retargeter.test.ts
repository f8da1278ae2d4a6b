import { buildHuman, transformModel } from "@crowdfarm/character";
import { settleRecipe, WIDEST } from "@crowdfarm/character/recipe";
import { addScaled, quatFromEuler, ROTATION, rotated, subtract, TRANSFORM } from "@crowdfarm/geometry";
import { expect, it } from "vitest";
import { FaultMeter } from "../faults.ts";
import { humanoidOf } from "../humanoid/humanoid.ts";
import { perform } from "../make-clip.ts";
import { fitCapsules } from "../rig/capsules.ts";
import { worldPoseAt } from "../rig/world-pose.ts";
import { Retargeter } from "./retargeter.ts";

const human = buildHuman();
const wide = buildHuman(WIDEST);
const ownClip = (model, name) => model.clips.find((clip) => clip.name === name);
const performed = (name) => perform({ model: human, clip: ownClip(human, name), captured: false });

function pointOf({ skeleton }, clip, time, name, offset = [0, 0, 0]) {
  const { places, rotations } = worldPoseAt(skeleton, clip, time);
  const joint = skeleton.joints.indexOf(name);
  return addScaled(places[joint], rotated(rotations[joint], offset), 1);
}
const distance = (a, b) => Math.hypot(...subtract(a, b));

it.for([0, 45, 90])("gives the same motion to a body whose arms rest %i degrees out", (degrees) => {
  const restPose = human.skeleton.restPose.slice();
  for (const [name, sign] of Object.entries({ LeftUpperArm: 1, RightUpperArm: -1 })) {
    restPose.set(quatFromEuler([0, 0, sign * degrees]), human.skeleton.joints.indexOf(name) * TRANSFORM + ROTATION);
  }
  const model = { ...human, skeleton: { ...human.skeleton, restPose } };
  const clip = new Retargeter(model, { clearArms: false }).retarget(performed("walk"));
  for (const joint of ["LeftHand", "RightLowerArm", "Head", "LeftLowerLeg", "RightToes"]) {
    expect(
      distance(pointOf(model, clip, 0.3, joint), pointOf(human, ownClip(human, "walk"), 0.3, joint)),
      joint,
    ).toBeLessThan(0.03);
  }
});

it("scales a gait by the legs, and the meter sees feet slide at any other speed", () => {
  const child = buildHuman(settleRecipe({ height: 1.05 }));
  const clip = new Retargeter(child).retarget(performed("walk"));
  expect(clip.gait.speed).toBeCloseTo(1.3 * 0.6);
  const meter = new FaultMeter(child);
  expect(meter.measure(clip).footSlide).toBeLessThan(0.005);
  expect(meter.measure({ ...clip, gait: { ...clip.gait, speed: 1.3 } }).footSlide).toBeGreaterThan(0.1);
});

it("keeps clapping hands meeting on a wide body", () => {
  const clip = new Retargeter(wide).retarget(performed("clap"));
  const gap = (model, played, time) =>
    distance(...["LeftHand", "RightHand"].map((hand) => pointOf(model, played, time, hand, [0, -0.09, 0])));
  expect(gap(wide, clip, 0.4)).toBeLessThan(gap(human, ownClip(human, "clap"), 0.4) + 0.015);
  expect(gap(wide, clip, 0.2)).toBeGreaterThan(0.2);
});

it("fits capsules near those that the built-in human has", () => {
  const fitted = fitCapsules(wide, humanoidOf(wide.skeleton));
  for (const name of ["Spine", "LeftUpperLeg", "RightLowerArm"]) {
    const [fit, own] = [fitted, wide.capsules].map((list) =>
      list.find(({ joint }) => wide.skeleton.joints[joint] === name),
    );
    expect(Math.abs(fit.radius / own.radius - 1), name).toBeLessThan(0.3);
  }
});

it("refuses a character that does not face +Z", () => {
  expect(() => new Retargeter(transformModel(human, quatFromEuler([0, 180, 0]), 1))).toThrow('set "rotation"');
});
