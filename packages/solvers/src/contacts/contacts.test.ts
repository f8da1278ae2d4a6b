import { expect, test } from "vitest";
import { block } from "../testing/bodies.ts";
import { human } from "../testing/simulate.ts";
import { chainsOf } from "./chains.ts";
import { contactsSchema } from "./plan.ts";
import { COURSES, follow, judge, tipsOf } from "./testing/courses.ts";

const short = (name, frames = 20) => ({ ...COURSES[name], frames });
const ground = (y) => [block([20, 1, 20], [0, y - 1, 0])];

test.each([
  ["Walking on hills", 0.001, 0.001],
  ["Turning, between walk and run", 0.001, 0.015],
  ["Under a moving slab", 0.001, 0.001],
  ["A human's hands, on hills", 0.015, 0.01],
])("%s: tips are on the set, hold still and do not pop", (name, gap, slide) => {
  const course = short(name);
  const run = follow(course);
  const worst = judge(course, run, run.after);
  expect(worst.planted).toBeGreaterThan(10);
  expect(worst.gap).toBeLessThan(gap);
  expect(worst.slide).toBeLessThan(slide);
  expect(worst.depth).toBeLessThan(0.001);
  expect(worst.jump).toBeLessThan(0.05);
  expect(judge(course, run, run.before).gap).toBeGreaterThan(2 * gap + 0.001);
});

test("no tip goes through a thin wall", () => {
  const { before, after } = follow(short("Beside a wall"));
  const furthest = (crowd) =>
    Math.max(...[2, 6, 10, 14, 18].flatMap((frame) => tipsOf(crowd, frame).map(({ world }) => world.x)));
  expect(furthest(before)).toBeGreaterThan(0.7);
  expect(furthest(after)).toBeLessThan(0.55);
});

test("tips that cannot reach stay as animated, and so do those that are right already", () => {
  const course = short("Beside a wall", 4);
  expect(follow({ ...course, set: ground(-0.45) }).after.frame(3).offsets).toBeUndefined();
  expect(follow({ ...course, set: ground(0), at: () => course.at(0) }).after.frame(0).offsets).toBeUndefined();
  expect(follow({ ...course, set: ground(-0.1) }).after.frame(3).offsets.rows).toHaveLength(30);
});

test("a chain ends where another limb branches off, or at its root", () => {
  const pivots = (fields) =>
    chainsOf(human.skeleton, contactsSchema.parse(fields), "person")[0].pivots.map((at) => human.skeleton.joints[at]);
  expect(pivots({ tips: "*Hand" })).toEqual(["LeftShoulder", "LeftUpperArm", "LeftLowerArm"]);
  expect(pivots({ tips: "*Hand", roots: "*UpperArm" })).toEqual(["LeftUpperArm", "LeftLowerArm"]);
  expect(() => pivots({ tips: "*Hand", roots: "*UpperLeg" })).toThrow('that matches "*UpperLeg" lies above a tip');
  expect(() => pivots({ tips: "Hips" })).toThrow('"Hips" of "person" ends no chain of its own');
});
