import { expect, it } from "vitest";
import { playerOf } from "./playing.ts";

function roleOf(...names) {
  const gait = { speed: 1, period: 1, plant: 0 };
  const clips = names.map((name) => ({ name, duration: 1, gait: name === "walk" ? gait : undefined }));
  const cast = clips.map((clip, index) => [clip.name, { index, clip, gait: clip.gait, weight: 1 }]);
  const [own, named] = [false, true].map((is) => new Map(cast.filter(([name]) => (name === "cheer") === is)));
  return { name: names.join(), model: { clips }, clips: own, named };
}

it.each([false, true])("keeps a motion tree's clips on another character (travelling: %s)", (travels) => {
  const [was, role] = [roleOf("idle", "walk", "cheer"), roleOf("cheer", "idle", "walk")];
  const frame = { positions: [0, 0, 0], clips: [0, 1, 2], times: [0, 0, 0.5], weights: [0, 0.25, 0.75] };
  const part = { row: 0, stackDepth: 3, was, role, scale: 1, growth: 1, travels, phase: 0, fps: 24 };
  playerOf(part, expect.unreachable)(frame, 1, 1 / 24);
  expect(frame).toMatchObject({ clips: [expect.any(Number), 2, 0], weights: [0, 0.25, 0.75] });
  expect(frame.times[2]).toBe(0.5);
});

it("gives a walker who was turning the strides of its new character", () => {
  const [was, role] = [roleOf("idle", "walk", "turnLeft"), roleOf("walk", "idle")];
  const frame = { positions: [0, 0, 0], clips: [0, 1, 2], times: [0, 0, 0], weights: [0, 0.25, 0.75] };
  const part = { row: 0, stackDepth: 3, was, role, scale: 1, growth: 1, travels: true, phase: 0, fps: 24 };
  playerOf(part, expect.unreachable)(frame, 1, 1 / 24);
  expect(frame).toMatchObject({ clips: [1, 0, 0], weights: [0, 1, 0] });
});
