import { expect, it } from "vitest";
import { BODIES } from "./cast.ts";
import { inThree, judgeArms } from "./judges.ts";

it("keeps the widest body's arms out of its trunk in its own clips", async () => {
  const model = await BODIES.widest();
  const body = inThree(model);
  for (const clip of model.clips) {
    expect(Math.max(...judgeArms(body, clip, 4)), clip.name).toBeLessThan(/_(up|down)/.test(clip.name) ? 0.025 : 0.01);
  }
});
