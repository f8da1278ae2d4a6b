// Real captures on real bodies, as assimp and three.js find them.

import { importTakes, probeAsset } from "@crowdfarm/importers";
import { FaultMeter, humanoidOf, KeyReducer, perform, Retargeter } from "@crowdfarm/motion";
import { beforeAll, describe, expect, it } from "vitest";
import { BODIES, CAPTURES, takeOf } from "../motion/cast.ts";
import { inThree, judgeArms, judgeFeet, readInAssimp } from "../motion/judges.ts";
import { scratchFolder } from "../support/cli.ts";
import { describeWith, shared } from "../support/needs.ts";
import { sharedAsset } from "../support/shared-asset.ts";

describeWith(["files", "assimp"], "captures", () => {
  const takes = {};
  const performances = {};
  const assimp = {};
  beforeAll(async () => {
    for (const capture of CAPTURES) {
      takes[capture] = await takeOf(capture);
      performances[capture] = perform(takes[capture]);
      assimp[capture] = await readInAssimp(shared(`assets/mocap/${capture}.bvh`), scratchFolder());
    }
  });

  it.for(CAPTURES)("%s has every joint where assimp has it", (capture) => {
    const { model, clip } = takes[capture];
    const { joints } = model.skeleton;
    const ours = inThree(model);
    const seek = ours.play(clip);
    // From the second frame, since a first one in a T pose is replaced.
    const errors = [...clip.times]
      .filter((_, key) => key % 50 === 1)
      .flatMap((time) => {
        seek(time);
        return assimp[capture](joints, time).map((place, joint) => place.distanceTo(ours.placeOf(joints[joint])));
      });
    expect(Math.max(...errors)).toBeLessThan(0.002);
  });

  it("works out units and the up axis", async () => {
    expect(await probeAsset(await sharedAsset("mocap/cmu_02_01_walk.bvh"))).toMatchObject({ units: "cmu", up: "+Y" });
    expect(await probeAsset(await sharedAsset("mocap/fair_wave_hello.bvh"))).toMatchObject({ up: "+Z" });
  });

  describe.for(Object.keys(BODIES))("on the %s", (name) => {
    let model, body, play;
    beforeAll(async () => {
      model = await BODIES[name]();
      body = inThree(model);
      const [retargeter, reducer] = [new Retargeter(model), new KeyReducer(model)];
      // Reducing keys is the slow part. The Knight's feet slide most, so it alone also has that to bear.
      const reduce = (clip) => (name === "knight" ? reducer.reduce(clip, 0.002) : clip);
      play = (performance) => reduce(retargeter.retarget(performance));
    });

    it.for(CAPTURES)("%s slides no planted foot by 2 cm, and bends the knees as assimp does", (capture) => {
      const clip = play(performances[capture]);
      const { slide, sunk, grounded } = judgeFeet(body, clip);
      expect(slide).toBeLessThan(0.02);
      expect(sunk).toBeLessThan(0.01);
      expect(grounded).toBeGreaterThan(0.75);

      const legOf = ({ skeleton }) => {
        const { upperLeg, lowerLeg, foot } = humanoidOf(skeleton).left;
        return [upperLeg, lowerLeg, foot].map((joint) => skeleton.joints[joint]);
      };
      const bendOf = ([hip, knee, ankle]) => hip.sub(knee).angleTo(knee.sub(ankle));
      const seek = body.play(clip);
      const errors = Array.from({ length: 20 }, (_, i) => {
        const time = (clip.duration * (i + 0.5)) / 20;
        seek(time);
        return Math.abs(
          bendOf(legOf(model).map(body.placeOf)) - bendOf(assimp[capture](legOf(takes[capture].model), time)),
        );
      });
      // Radians. The Knight's feet are as long as its legs, so their roll bends its knees much more.
      expect(errors.reduce((a, b) => a + b) / 20).toBeLessThan(name === "knight" ? 0.5 : 0.25);
    });

    it("a walk loops, and plants its feet at its gait's speed", () => {
      const clip = play(perform(takes.cmu_02_01_walk, { loop: true }));
      const size = model.skeleton.restPose.length;
      expect(clip.poses.slice(-size)).toEqual(clip.poses.slice(0, size));
      expect(clip.gait.period).toBeCloseTo(1.1, 1);
      expect(judgeFeet(body, clip).slide).toBeLessThan(0.02);
      expect(judgeFeet(body, { ...clip, gait: undefined }).slide).toBeGreaterThan(0.1);
    });

    if (name !== "widest") return;
    it.for(CAPTURES)("%s loses nine tenths of its arm-in-torso depth", (capture) => {
      const [before, after] = [false, true].map((clearArms) =>
        new Retargeter(model, { clearArms }).retarget(performances[capture]),
      );
      const [was, is] = [before, after].map((clip) => Math.max(...judgeArms(body, clip, 24)));
      expect(was).toBeGreaterThan(0.05);
      expect(is).toBeLessThan(0.1 * was);
      expect(new FaultMeter(model).measure(before).armDepth).toBeGreaterThan(0.05);
    });
  });

  it.for(["CesiumMan.glb", "RiggedFigure.glb"])("%s gives its clip to another skeleton", async (file) => {
    const [take] = await importTakes(await sharedAsset(`characters/${file}`));
    const model = await BODIES.thinnest();
    const clip = new Retargeter(model).retarget(perform(take));
    expect(clip.duration).toBeCloseTo(take.clip.duration);
    expect(judgeFeet(inThree(model), clip).sunk).toBeLessThan(0.01);
  });
});
