import { expect, it } from "vitest";
import { judge } from "../crowd/openusd.ts";
import { run } from "../crowd/shots.ts";
import { mixedFiles, mixedShot } from "../crowd/unroll-shots.ts";
import { describeWith } from "../support/needs.ts";

describeWith(["openusd", "xvfb"], "rigid and baked layers", () => {
  /** Without the people, who crack when they are split. */
  async function runIn(mode) {
    const { layers, edits, ...shot } = mixedShot(mode);
    const kept = {
      layers: layers.filter(({ name }) => name !== "fans"),
      edits: edits.filter(({ op }) => op === "tint"),
    };
    return (await run({ ...shot, ...kept, frames: "3" }, { files: mixedFiles })).out;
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
