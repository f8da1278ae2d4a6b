import { expect, it } from "vitest";
import { judge } from "../crowd/openusd.ts";
import { run } from "../crowd/shots.ts";
import { mixedFiles, mixedShot } from "../crowd/unroll-shots.ts";
import { describeWith } from "../support/needs.ts";

describeWith(["openusd", "xvfb"], "rigid and baked layers", () => {
  const runIn = async (mode) => (await run({ ...mixedShot(mode), frames: "3" }, { files: mixedFiles })).out;

  it.for(["rigid", "baked"])("are sound as %s, and usdrecord draws them as it does skinned ones", async (mode) => {
    const out = await runIn(mode);
    expect(await judge("check", out)).toMatch(/^sound/);
    expect(await judge("picture", out, await runIn("skinned"), "--share", 0.005)).toMatch(/^\d/);
  });
});
