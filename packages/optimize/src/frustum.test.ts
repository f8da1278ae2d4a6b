import { boxModel } from "@crowdfarm/character";
import { makeRandom } from "@crowdfarm/common";
import { Crowd, makeFrame } from "@crowdfarm/crowd";
import { lookAtRotation, makeTransform, normalizeQuat, pictureRect, viewAt } from "@crowdfarm/geometry";
import { expect, it } from "vitest";
import { AgentOnScreen } from "./agent-on-screen.ts";
import { Frustum } from "./frustum.ts";

it("rules out most agents that are out of view, and none that is in it", () => {
  const count = 4000;
  const random = makeRandom(0, "test")("place");
  const scale = Float32Array.from({ length: count }, (_, agent) => 0.5 + 2 * random(agent));
  const agents = { ids: new Float64Array(count), scale, stackDepth: 1, frameAttributes: [] };
  const states = [1, 2].map((frame) => {
    const state = makeFrame(agents);
    state.positions = state.positions.map((_, i) => 80 * random(i, frame) - 40);
    state.orientations = state.orientations.map((_, i) => random(i, 2 + frame) - 0.5);
    for (let agent = 0; agent < count; agent++) normalizeQuat(state.orientations, 4 * agent);
    return [frame, state];
  });
  const crowd = new Crowd(agents, [boxModel([1, 1, 1])], new Map(states), 0);
  const transforms = Float64Array.from(makeTransform([3, 2, 9], lookAtRotation([3, 2, 9], [0, 0, 0], 20)));
  const lens = { resolution: [400, 200], aperture: [36, 18], apertureOffset: [4, 1], clippingRange: [0.1, 999] };
  const camera = { ...lens, frames: [1], transforms, focalLengths: [30] };
  const [view, rect, bounds] = [viewAt(camera, 1), pictureRect(camera), [-0.3, 0, 0.2, 0.5, 1.8, 0.9]];

  const frustum = new Frustum(view, rect);
  const all = [...scale.keys()];
  const kept = new Set(all.filter((agent) => frustum.mayHold(crowd, agent, 1, 0.3, bounds)));
  const seen = all.filter((agent) => new AgentOnScreen().place(crowd, agent, 1, 0.3, bounds, view).isIn(view, rect));
  expect(seen.length).toBeGreaterThan(200);
  expect(seen.filter((agent) => !kept.has(agent))).toEqual([]);
  expect(kept.size).toBeLessThan(count / 3);
});
