// The giant example, made small by its rig's parameters, from its files to OpenUSD.
import { readFileSync } from "node:fs";
import path from "node:path";
import { applyRig, parseRig, parseSpecText } from "@crowdfarm/spec";
import { expect, it } from "vitest";
import { judge } from "../crowd/openusd.ts";
import { openCollided, overlapRemoved } from "../crowd/overlap.ts";
import { fans, run, shot } from "../crowd/shots.ts";
import { describeWith, root } from "../support/needs.ts";
import { readBlob } from "../support/run-stages.ts";

const read = (file) => parseSpecText(readFileSync(path.join(root, "examples/giant", file), "utf8"));

function small(more = {}) {
  const written = { ...read("shot.yaml"), frames: "1001-1003", preview: { frames: false }, ...more };
  const params = { count: 700, ragdolls: 90 };
  const { spec } = applyRig({ ...written, rig: { params } }, parseRig(read("rig.yaml")));
  return { ...spec, layers: spec.layers.map((layer) => ({ ...layer, moshpit: { ...layer.moshpit, tileSize: 30 } })) };
}

describeWith(["openusd"], "the giant", () => {
  it("is a sound scene, whose ragdolls have lost most of their overlap and keep the promise of pose reuse", async () => {
    const shared = await run(small({ optimize: { lod: false } }));
    expect(shared.manifest.warnings).toEqual([]);
    expect(await judge("check", shared.out)).toMatch(/^sound/);
    const frames = [1001, 1002, 1003];
    for (const { before, removed } of Object.values(
      overlapRemoved(await openCollided(shared, readBlob, "body", frames), frames),
    )) {
      expect(before).toBeGreaterThan(10);
      expect(removed).toBeGreaterThan(0.75);
    }
    const unshared = await run(small({ optimize: { lod: false, poseErrorPx: 0, cull: false } }));
    expect(await judge("poses", shared.out, unshared.out)).toMatch(/^largest vertex error 0\./);
  });

  it("gives twins one prototype, and moves no vertex for it", async () => {
    const twins = fans({ count: 300, clips: ["cheer"], phase: 0.3, speed: 1, area: { size: [20, 20] } });
    const outs = [];
    for (const poseErrorPx of [0.01, 0])
      outs.push(
        await run(
          shot({
            frames: "1-2",
            layers: [twins],
            optimize: { lod: { pixels: [9999, 9998, 9997] }, cull: false, poseErrorPx },
          }),
        ),
      );
    expect(outs.map(({ manifest }) => manifest.stats.prototypes)).toEqual([1, 300]);
    expect(await judge("poses", outs[0].out, outs[1].out)).toMatch(/^largest vertex error 0\.000/);
  });
});
