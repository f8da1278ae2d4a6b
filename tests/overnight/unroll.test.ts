import { expect, it } from "vitest";
import { judge } from "../crowd/openusd.ts";
import { fans, run, shot } from "../crowd/shots.ts";
import { mixedFiles, mixedShot } from "../crowd/unroll-shots.ts";
import { describeWith } from "../support/needs.ts";

describeWith(["openusd", "xvfb"], "rigid and baked layers", () => {
  /** Without the people, who crack when they are split. */
  async function runIn(mode) {
    const { layers, edits, ...mixed } = mixedShot(mode);
    const kept = {
      layers: layers.filter(({ name }) => name !== "fans"),
      edits: edits.filter(({ op }) => op === "tint"),
    };
    return (await run({ ...mixed, ...kept, frames: "3" }, { files: mixedFiles })).out;
  }

  // Only rigid against baked shows the normals.
  it.for([
    ["baked", "skinned"],
    ["rigid", "baked"],
  ])("are sound as %s, which usdrecord draws as it does %s", async ([mode, reference]) => {
    const out = await runIn(mode);
    expect(await judge("check", out)).toMatch(/^sound/);
    expect(await judge("picture", out, await runIn(reference))).toMatch(/^\d/);
  });
});

describeWith(["openusd", "xvfb"], "a skinned mesh", () => {
  // The camera sees only the ground, where the heads of those who crawl are, and not where they are bound.
  const camera = { resolution: [320, 90], keys: [{ frame: 1, position: [0, 0.35, 5], lookAt: [0, 0.35, 0] }] };
  const crawlers = (unroll) => fans({ count: 3, clips: ["crawl"], area: { size: [3, 0.1] }, unroll });

  it("is drawn where its pose takes it, though its bind pose is out of view", async () => {
    const outs = [];
    const edits = [{ layer: "fans", ids: [0], op: "promote" }];
    for (const unroll of ["skinned", "baked"])
      outs.push((await run(shot({ frames: "1", camera, layers: [crawlers(unroll)], edits }))).out);
    expect(await judge("picture", outs[1], outs[0])).toMatch(/^\d/);
  });
});
