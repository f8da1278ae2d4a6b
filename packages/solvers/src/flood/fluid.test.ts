import { makeRandom } from "@crowdfarm/common";
import { expect, test } from "vitest";
import { trianglesOf } from "../walk/terrain/triangles.ts";
import { CELL, Fluid } from "./fluid.ts";
import { Lattice } from "./lattice.ts";
import { fence, pen } from "./testing/scenes.ts";
import { Walls } from "./walls.ts";

const GRAVITY = 9.81;

/** A block of water, of so many cubes of `pitch` along each axis from a corner. */
function water(set, pitch, corner, cubes, flip = 0.95) {
  const walls = Walls.of(trianglesOf(set, { low: [-99, -99], high: [99, 99] }), 0);
  const count = cubes[0] * cubes[1] * cubes[2];
  const lattice = new Lattice(walls, CELL * pitch, [0.013, 0, 0.027]);
  const fluid = new Fluid(walls, lattice, { gravity: GRAVITY, flip, pull: 0, friction: 0, radius: 0.01 }, count);
  const random = makeRandom(0, "water")("marker");
  for (let i = 0; i < count; i++) {
    const cube = [i % cubes[0], Math.floor(i / cubes[0]) % cubes[1], Math.floor(i / cubes[0] / cubes[1])];
    const point = cube.map((steps, axis) => corner[axis] + (steps + 0.5) * pitch);
    fluid.pour(point, [0, 0, 0], (draw) => random(i, draw));
  }
  return (seconds) => {
    for (let frame = 0; frame < 24 * seconds; frame++) fluid.advance(1 / 24);
    const { points, velocities } = fluid.markers;
    return Array.from({ length: fluid.markers.count }, (_, i) => ({
      x: points[3 * i],
      y: points[3 * i + 1],
      z: points[3 * i + 2],
      velocity: [...velocities.subarray(3 * i, 3 * i + 3)],
    }));
  };
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

test("a dam breaks as Ritter's solution says", () => {
  const [depth, length, seconds] = [1, 4, 1];
  const markers = water(
    [
      fence(
        [
          [-0.125, 9],
          [-0.125, -length],
          [0.125, -length],
          [0.125, 9],
        ],
        3,
      ),
    ],
    0.125,
    [-0.125, 0, -length],
    [2, 8, 32],
    0.99,
  )(seconds);
  const celerity = Math.sqrt(GRAVITY * depth);
  const areaOf = (some) => (some.length / markers.length) * depth * length;
  const atDam = markers.filter(({ z }) => Math.abs(z) < 0.4);
  const ratios = [
    areaOf(atDam) / 0.8 / ((4 / 9) * depth),
    mean(atDam.map(({ velocity }) => velocity[2])) / ((2 / 3) * celerity),
    areaOf(markers.filter(({ z }) => z > 0)) / ((8 / 27) * depth * celerity * seconds),
  ];
  for (const ratio of ratios) expect(Math.abs(ratio - 1)).toBeLessThan(0.11);
});

test("a column settles level, keeps its volume, and stays on its side of a slanted sheet", () => {
  const sheet = fence(
    [
      [-0.5, 0.25],
      [0.5, 0.75],
    ],
    9,
  );
  const markers = water([pen(1, 2, 9), sheet], 0.2, [-0.5, 0, -1], [5, 8, 3], 0)(5);
  expect(markers.filter(({ x, y, z }) => z > 0.5 + x / 2 || Math.abs(x) > 0.5 || z < -1 || y < 0)).toEqual([]);
  // 0.96 cubic metres over 1.5 square metres. The mean height is half the depth.
  const ends = [markers.filter(({ z }) => z < -0.5), markers.filter(({ z }) => z > 0)];
  const depths = ends.map((end) => 2 * mean(end.map(({ y }) => y)));
  for (const depth of depths) expect(Math.abs(depth / 0.64 - 1)).toBeLessThan(0.03);
  expect(mean(markers.map(({ velocity }) => Math.hypot(...velocity)))).toBeLessThan(0.15);
});

test("a blob in the air falls freely", () => {
  const markers = water([], 0.2, [0, 20, 0], [4, 4, 4])(1);
  expect(mean(markers.map(({ velocity }) => velocity[1]))).toBeCloseTo(-GRAVITY, 2);
});
