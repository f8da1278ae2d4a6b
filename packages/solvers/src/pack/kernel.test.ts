import { makeRandom } from "@crowdfarm/common";
import { multiplyQuatsAt, rotateVector, turnAbout } from "@crowdfarm/geometry";
import { describe, expect, it } from "vitest";
import { Bearings } from "./bearings.ts";
import { Currents } from "./currents.ts";
import { Spheres } from "./spheres.ts";
import { heapOf, overlapOf } from "./testing/heap.ts";
import { PlainBearings } from "./testing/plain-bearings.ts";
import { PlainSpheres } from "./testing/plain-spheres.ts";

const furthest = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);
const random = makeRandom(1, "kernel")("any");

describe("pack's kernel, beside the plain reference", () => {
  it("parts lone pairs alike, in whichever cells they lie", () => {
    const { step } = heapOf(20_000);
    const centres = new Float64Array(6 * 7 * 7 * 3).map((_, i) => {
      const [pair, axis] = [Math.floor(i / 6), i % 3];
      const [middle, half] = [
        [(pair % 7) - 3, (Math.floor(pair / 7) % 7) - 3, Math.floor(pair / 49) - 1][axis],
        random(pair, axis) - 0.5,
      ];
      return 2.5 * middle + (i % 6 < 3 ? 0.3 : -0.3) * half;
    });
    const radii = new Float32Array(centres.length / 3).map((_, sphere) => 0.25 + 0.1 * random(sphere, 3));
    const [fast, plain] = [Spheres, PlainSpheres].map((Kind) => new Kind(centres.slice(), radii));
    for (const spheres of [fast, plain]) spheres.settle(...step);
    expect(furthest(plain.centres, centres)).toBeGreaterThan(0.2);
    expect(furthest(fast.centres, plain.centres)).toBeLessThan(1e-4);
  });

  it("brings centres into a shell alike, from outside it, from too deep, and from beyond the lattice", () => {
    const { step, centres } = heapOf(999, "shell", 4);
    const strewn = centres.map((value, i) => value * (i % 90 < 3 ? 5 : 0.6 + 0.5 * random(i)));
    const [fast, plain] = [Spheres, PlainSpheres].map(
      (Kind) => new Kind(strewn.slice(), new Float32Array(999).fill(1e-7)),
    );
    for (const spheres of [fast, plain]) spheres.settle(...step);
    expect(furthest(plain.centres, strewn)).toBeGreaterThan(1);
    expect(furthest(fast.centres, plain.centres)).toBeLessThan(1e-3);
  });

  it.each([
    ["as scattered", 1],
    ["from a crush with more pairs than it first has room for", 0.4],
  ])("leaves a pack with no more overlap, %s", (_, scale) => {
    const { step, centres, radii } = heapOf(2001);
    const [fast, plain] = [Spheres, PlainSpheres].map((Kind) => {
      const spheres = new Kind(
        centres.map((value) => scale * value),
        radii,
      );
      const reported = Array.from({ length: 4 }, () => spheres.settle(...step)).at(-1);
      return { reported, ...overlapOf(spheres.centres, radii) };
    });
    expect(fast.sum).toBeLessThan(1.15 * plain.sum);
    expect(fast.most).toBeLessThan(1.5 * plain.most);
    expect(fast.reported / plain.reported).toBeCloseTo(1, 0);
  });

  it("steers and places agents alike, in a flow that varies from place to place", () => {
    const count = 203;
    const { step, centres, radii } = heapOf(count, "shell", 6);
    const [guide, , solid] = step;
    const spheres = new Spheres(centres, radii);
    spheres.settle(...step);
    const [veers, strides] = [0, 1].map((draw) => radii.map((_, agent) => 6 * random(agent, draw) - 3));
    const leans = Float32Array.from([...veers].flatMap((radians) => turnAbout(2, radians, [0, 0, 0, 1])));
    const middles = leans.map((_, i) => random(i, 2));
    // It is linear, so the lattice holds it exactly.
    const flow = ([x, y, z], out) => out.set([y, 1 - z, x]);
    const home = guide.pointsAt(0);
    const found = new Currents(spheres, guide, flow, home).sample(
      solid,
      home.map((value) => value + 0.5),
    );

    const [plain, moved, way] = [new PlainBearings(veers), spheres.centres.slice(), new Float64Array(3)];
    const wanted = { positions: new Float32Array(3 * count), orientations: new Float32Array(4 * count) };
    for (let agent = 0; agent < count; agent++) {
      flow(moved.subarray(3 * agent), way);
      if (Number.isNaN(solid.depthAt(moved, 3 * agent))) solid.up.fill(0);
      for (const share of [0.9, 0.3]) plain.steer(agent, solid.up, way, share);
      multiplyQuatsAt(plain.turns, 4 * agent, leans, 4 * agent, wanted.orientations, 4 * agent);
      rotateVector(plain.turns, 4 * agent, middles, 4 * agent, way, 0);
      for (let axis = 0; axis < 3; axis++)
        wanted.positions[3 * agent + axis] =
          moved[3 * agent + axis] + 0.5 + strides[agent] * plain.aim[axis] - way[axis];
    }

    const bearings = new Bearings(spheres, { veers, strides, leans, middles });
    const placed = structuredClone(wanted);
    bearings.steer(found, 0.9, 0);
    bearings.steer(found, 0.3, 1);
    bearings.place(placed);
    expect(furthest(placed.positions, wanted.positions)).toBeLessThan(1e-3);
    expect(furthest(placed.orientations, wanted.orientations)).toBeLessThan(1e-3);
  });
});
