import { quatFromEuler } from "@crowdfarm/geometry";
import { expect, it } from "vitest";
import { transformModel } from "./fit.ts";
import { gaitAtSpeed, groundSpeeds, withGaits } from "./gait.ts";
import { buildHuman } from "./human/build-human.ts";

const human = buildHuman();
const [idle, walk, run, cheer] = human.clips;
const size = human.skeleton.restPose.length;
const measured = (clip) => withGaits({ ...human, clips: [clip] }).clips[0];

function expectGait(gait, { speed, period, plant }) {
  expect(gait.speed / speed).toBeCloseTo(1, 2);
  expect(gait.period).toBeCloseTo(period, 5);
  expect(Math.abs(gait.plant - plant)).toBeLessThan(0.02 * period);
}

it.for([walk, run])("measures the gait with which the human's $name was built", (clip) => {
  expectGait(measured(clip).gait, clip.gait);
});

it.for([idle, cheer])("finds no gait in $name", (clip) => expect(measured(clip).gait).toBeUndefined());

it("counts the strides of a longer loop", () => {
  const times = Float32Array.from(
    [0, 1, 2].flatMap((turn) => [...walk.times].map((time) => time + turn * walk.duration)),
  );
  const poses = Float32Array.from([...walk.poses, ...walk.poses, ...walk.poses]);
  expectGait(measured({ name: "thrice", duration: times.at(-1), times, poses }).gait, walk.gait);
});

it("takes the travel out of a loop, and keeps its sway", () => {
  const poses = walk.poses.map((value, i) => (i % size === 2 ? value + 1.5 * walk.times[Math.floor(i / size)] : value));
  const clip = measured({ ...walk, poses });
  expectGait(clip.gait, { ...walk.gait, speed: 1.5 });
  expect(clip.poses.every((value, i) => Math.abs(value - walk.poses[i]) < 1e-5)).toBe(true);
});

it("leaves a clip that travels but does not loop as it is", () => {
  const times = walk.times.slice(0, 51);
  const poses = walk.poses
    .slice(0, 51 * size)
    .map((value, i) => (i % size === 2 ? 1.3 * times[Math.floor(i / size)] : value));
  const clip = { name: "step", duration: times[50], times, poses };
  expect(measured(clip)).toEqual(clip);
});

it.for([90, 180])("gives a speed but no gait to a walk that is turned by %d degrees, in any units", (degrees) => {
  const turned = transformModel({ ...human, clips: [walk] }, quatFromEuler([0, degrees, 0]), 100);
  expect(groundSpeeds(turned)[0]).toBeCloseTo(130, 0);
  expect(withGaits(turned).clips[0].gait).toBeUndefined();
});

it("measures the rhythm of a clip whose speed is stated", () => {
  expectGait(gaitAtSpeed(human, { ...run, gait: undefined }, 5), { ...run.gait, speed: 5 });
  expect(gaitAtSpeed(human, idle, 1)).toEqual({ speed: 1, period: 6, plant: 0 });
});
