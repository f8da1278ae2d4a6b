import { PROP_BUILDERS } from "@crowdfarm/character";
import fc from "fast-check";
import { expect, it } from "vitest";
import { anyClip, anyText } from "../../../tests/support/arbitraries.ts";
import { seeded } from "../../../tests/support/mutations.ts";
import { hausdorff, loadInThree, modelPoints } from "../../../tests/support/three-judge.ts";
import { writeGlb } from "./write-glb.ts";

const model = PROP_BUILDERS.get("bird")();

it("writes a GLB that three.js plays as crowdfarm does", async () => {
  const property = fc.asyncProperty(anyText, anyClip(model.skeleton), fc.nat(10), async (name, take, tenths) => {
    const three = await loadInThree({
      main: "a",
      files: new Map([["a", await writeGlb(name, model, [{ ...take, name }])]]),
    });
    const time = tenths / 11;
    expect(three.animations[0].name).toBe(name);
    expect(hausdorff(modelPoints(model, take, time), three.points(three.animations, time))).toBeLessThan(1e-4);
  });
  await fc.assert(property, seeded(20));
});
