import { isDeepStrictEqual } from "node:util";
import { describe, expect, it } from "vitest";
import { triangleCount } from "../mesh.ts";
import { pointsAt } from "../probes.ts";
import { buildHuman } from "./build-human.ts";

const human = buildHuman();

it("has four levels, and only a near-white shirt to tint", () => {
  const [finest, ...coarser] = human.lods.map(triangleCount);
  expect(finest).toBeGreaterThan(3500);
  expect(finest).toBeLessThan(6000);
  expect(coarser.map((count) => count / finest)).toEqual([0.4, 0.14, 0.06].map((share) => expect.closeTo(share, 1)));
  const tinted = human.materials.filter((material) => material.tinted);
  expect(tinted.map(({ name }) => name)).toEqual(["shirt"]);
  expect(Math.min(...tinted[0].color)).toBeGreaterThan(0.85);
});

it("has weights that sum to 1 and unit normals at every level", () => {
  for (const { weights, influences, normals } of human.lods.flat()) {
    const errors = Array.from({ length: normals.length / 3 }, (_, vertex) => {
      const total = weights.subarray(vertex * influences, (vertex + 1) * influences).reduce((a, b) => a + b);
      return Math.abs(total - 1) + Math.abs(Math.hypot(...normals.subarray(vertex * 3, vertex * 3 + 3)) - 1);
    });
    expect(Math.max(...errors)).toBeLessThan(1e-5);
  }
});

it("is the same each time", () => expect(isDeepStrictEqual(buildHuman(), human)).toBe(true));

describe.for(human.clips)("$name", (clip) => {
  const soles = human.lods[0].find((mesh) => human.materials[mesh.material].name === "white");
  const STEPS = 333;
  const times = Array.from({ length: STEPS + 1 }, (_, i) => (clip.duration * i) / STEPS);
  const frames = times.map((time) => pointsAt(soles, human.skeleton, clip, time));
  const lows = frames.map((points) => Math.min(...points.filter((_, i) => i % 3 === 1)));

  it("loops, unless it stands up or sits down", () => {
    const size = human.skeleton.restPose.length;
    const loops = isDeepStrictEqual(clip.poses.slice(-size), clip.poses.slice(0, size));
    expect(loops).toBe(!["stand_up", "sit_down"].includes(clip.name));
  });

  it("never goes under the ground, and leaves it only to run or climb", () => {
    expect(Math.min(...lows)).toBeGreaterThan(-0.001);
    expect(Math.max(...lows) > 0.002).toBe(["run", "climb"].includes(clip.name));
  });

  if (clip.name === "climb") return;
  it("slides no point of a sole by 3 mm while it is on the ground, at the gait's speed", () => {
    const speed = clip.gait?.speed ?? 0;
    const slides = [];
    for (let at = 0; at < soles.positions.length; at += 3) {
      let landing = null;
      frames.forEach((points, i) => {
        const place = [points[at], points[at + 2] + speed * times[i]];
        landing = points[at + 1] < 0.0003 ? (landing ?? place) : null;
        if (landing) slides.push(Math.hypot(place[0] - landing[0], place[1] - landing[1]));
      });
    }
    expect(slides.length).toBeGreaterThan(STEPS);
    expect(slides.reduce((a, b) => Math.max(a, b))).toBeLessThan(0.003);
  });
});
