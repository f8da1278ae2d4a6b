import { AFFINE, subtract, transformPoint, vec3At } from "@crowdfarm/geometry";
import { describe, expect, it } from "vitest";
import { jointMatrices, samplePose } from "../pose.ts";
import { settleRecipe, THINNEST, WIDEST } from "../recipe/recipe.ts";
import { humanClips } from "./clips.ts";
import { proportionsOf } from "./proportions.ts";
import { bonesOf, skeletonOf } from "./skeleton.ts";

describe.for([
  { name: "thinnest", recipe: THINNEST },
  { name: "widest", recipe: WIDEST },
  { name: "shortest", recipe: settleRecipe({ height: 1 }) },
  { name: "tallest", recipe: settleRecipe({ height: 2.3 }) },
])("on the $name body", ({ recipe }) => {
  const body = proportionsOf(recipe);
  const skeleton = skeletonOf(bonesOf(body));
  const clips = Object.fromEntries(humanClips(body, skeleton).map((clip) => [clip.name, clip]));
  const poseAt = (clip: string, time: number) => {
    const pose = skeleton.restPose.slice();
    samplePose(clips[clip], time, pose);
    return pose;
  };
  const place = (clip: string, time: number, joint: string, offset = [0, 0, 0]) => {
    const matrices = new Float64Array(skeleton.inverseBinds.length);
    jointMatrices(skeleton, poseAt(clip, time), matrices);
    return transformPoint(matrices, skeleton.joints.indexOf(joint) * AFFINE, vec3At(offset, 0));
  };
  const distance = (a, b) => Math.hypot(...subtract(a, b));

  it("the clips are finite, and small", () => {
    expect(Object.values(clips).every(({ poses }) => poses.every(Number.isFinite))).toBe(true);
    expect(Object.values(clips).reduce((sum, { poses }) => sum + poses.byteLength, 0)).toBeLessThan(600_000);
  });

  it("stand_up leads from sit to idle, and sit_down back", () => {
    const near = (pose) => Array.from(pose, (value: number) => expect.closeTo(value, 5));
    expect([...poseAt("stand_up", 0)]).toEqual(near(poseAt("sit", 0)));
    expect([...poseAt("stand_up", 9)]).toEqual(near(poseAt("idle", 0)));
    expect([...poseAt("sit_down", 0)]).toEqual(near(poseAt("idle", 0)));
    expect([...poseAt("sit_down", 9)]).toEqual(near(poseAt("sit", 0)));
  });

  it("no seated clip moves a foot from where it stands", () => {
    for (const { name, duration } of Object.values(clips).filter(({ name }) => /^(sit|stand)/.test(name))) {
      for (let time = 0; time < duration; time += duration / 37) {
        expect(distance(place(name, time, "LeftToes"), place("idle", 0, "LeftToes")), name).toBeLessThan(0.003);
      }
    }
  });

  it.for(["clap", "sit_clap"])("the palms meet in %s", (clip) => {
    const gapAt = (time: number) =>
      distance(
        place(clip, time, "LeftHand", [0, -body.hand / 2, 0]),
        place(clip, time, "RightHand", [0, -body.hand / 2, 0]),
      );
    expect(gapAt(0.4)).toBeLessThan(body.hand * 0.3);
    expect(gapAt(0.2)).toBeGreaterThan(body.hand);
  });
});
