import { buildHuman, PROP_BUILDERS } from "@crowdfarm/character";
import { FAR_BODIES, THINNEST, WIDEST } from "@crowdfarm/character/recipe";
import { expect, it } from "vitest";
import { describeWith } from "../support/needs.ts";
import { BODIES } from "./cast.ts";
import { counterflow } from "./counterflow.ts";
import { COURSES, crowdOf, follow, judgeFeet, memberOf } from "./feet.ts";

const human = memberOf(buildHuman(), ["idle", "walk", "run"]);

async function judged(member, course, which = "locked") {
  const { free, locked, last } = await follow(member, course, 1);
  return judgeFeet(crowdOf(which === "free" ? free : locked(), member.model, last), last, course.ground);
}

it.for(Object.entries(COURSES))("the built-in human's feet hold, on the ground, through %s", async ([name, course]) => {
  const { slide, sunk, flight, knee } = await judged(human, course);
  expect(slide).toBeLessThan(0.01);
  expect(sunk).toBeLessThan(0.015);
  // The clips themselves fly for 4 frames of a run, and jolt a knee by 57 degrees in it and by 34 in a walk.
  const runs = name === "walk to run";
  expect(flight).toBeLessThanOrEqual(runs ? 4 : 1);
  expect(knee).toBeLessThan(runs ? 65 : 45);
});

it("finds the faults of feet that are not locked", async () => {
  expect((await judged(human, COURSES["starts and stops"], "free")).slide).toBeGreaterThan(0.1);
  expect((await judged(human, COURSES.slope, "free")).sunk).toBeGreaterThan(0.05);
});

it("holds those of a crowd in counterflow to 2 cm", async () => {
  const { locked, last } = await counterflow(human, 18, 0);
  expect(judgeFeet(crowdOf(locked(), human.model, last), last).slide).toBeLessThan(0.02);
});

it("holds them at the agent's own height where there is no ground", async () => {
  const { locked, last } = await follow(human, COURSES.weave, 1);
  const { slide, sunk, flight } = judgeFeet(
    crowdOf(
      locked(() => Number.NaN),
      human.model,
      last,
    ),
    last,
  );
  expect([slide < 0.01, sunk < 0.005, flight]).toEqual([true, true, 0]);
});

it("starts afresh with an agent who is put somewhere else", async () => {
  const { free, locked, last } = await follow(human, { pace: () => 0 }, 1);
  for (let frame = 9; frame <= last + 1; frame++) free.frameAt(frame).positions.set([50, 3, 0]);
  const crowd = crowdOf(locked(), human.model, last);
  expect([9, 10].map((frame) => crowd.frame(frame).offsets)).toEqual([undefined, undefined]);
});

it("stores few offsets for a steady walk, and none for one who stands or is no humanoid", async () => {
  const stored = async (member, course) => {
    const { locked, last } = await follow(member, course, 1);
    const { frameAt } = locked();
    return (
      Array.from({ length: last }, (_, frame) => frameAt(frame).offsets?.rows.length ?? 0).reduce((a, b) => a + b) /
      last
    );
  };
  expect(await stored(human, COURSES.straight)).toBeLessThan(1.5);
  expect(await stored(human, { pace: () => 0 })).toBe(0);
  expect(await stored(memberOf(PROP_BUILDERS.get("car")(), ["drive", "drive", "drive"]), COURSES.slope)).toBe(0);
});

it("numbers the joints of every body alike, so that a far body takes an agent's offsets", () => {
  for (const recipe of [THINNEST, WIDEST, FAR_BODIES.at(-1).recipe])
    expect(buildHuman(recipe).skeleton.joints).toEqual(human.model.skeleton.joints);
});

describeWith(["files"], "an imported character", () => {
  it.for([
    ["knight", ["Idle", "Walking_A", "Running_A"]],
    ["mannequin", ["Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop"]],
  ])("such as the %s starts and stops on feet that hold", async ([body, clips]) => {
    const { slide, sunk, flight } = await judged(memberOf(await BODIES[body](), clips), COURSES["starts and stops"]);
    expect(slide).toBeLessThan(0.02);
    expect(sunk).toBeLessThan(0.01);
    expect(flight).toBeLessThan(3);
  });
});
