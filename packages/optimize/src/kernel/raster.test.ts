import { rigidWeights } from "@crowdfarm/character";
import { identityAffine } from "@crowdfarm/geometry";
import { expect, it } from "vitest";
import { sequence } from "../testing/crowds.ts";
import { castRays, plainCouldShow } from "../testing/plain-raster.ts";
import { OptimiserKernel } from "./optimiser-kernel.ts";
import { NOTHING, Raster } from "./raster.ts";

const RECT = { left: -50, top: -50, right: 50, bottom: 50 };
/** Looks down -Z, and a metre covers 50 pixels at a depth of 1. */
const VIEW = {
  toScreen: Float64Array.of(50, 0, 0, 0, -50, 0, 0, 0, -1, 0, 0, 0),
  position: [0, 0, 0],
  near: 0.1,
  far: 1000,
};

function meshOf(corners, indices = [0, 1, 2, 0, 2, 3]) {
  const positions = Float32Array.from(corners.flat());
  return { positions, normals: positions, indices: Uint32Array.from(indices), ...rigidWeights(corners.length) };
}

/** Facing the camera. */
function square(half, depth, x = 0) {
  return meshOf([-1, 1, 1, -1].map((side, i) => [x + side * half, i < 2 ? -half : half, -depth]));
}

function cleared(rect = RECT) {
  const raster = new Raster(new OptimiserKernel(), rect, { triangles: true });
  raster.clear(VIEW);
  return raster;
}

const draw = (raster, mesh, id, bothSides = false) =>
  raster.draw(mesh, raster.skinningOf(identityAffine(), 1), id, bothSides);

/** Without what lies beyond its edges. */
function rows({ pixels: { width, height, stride } }, column) {
  return Array.from({ length: width * height }, (_, i) => column[Math.floor(i / width) * stride + (i % width)]);
}

const pixelsOf = (raster, id) => rows(raster, raster.ids).filter((drawn) => drawn === id).length;

it("covers a square's area with no crack, and the nearer square wins in either order", () => {
  const raster = cleared();
  draw(raster, square(0.4, 2), 1);
  draw(raster, square(2, 5), 2);
  draw(raster, square(0.1, 1), 3);
  expect([3, 1, 2].map((id) => pixelsOf(raster, id))).toEqual([10 ** 2, 20 ** 2 - 10 ** 2, 40 ** 2 - 20 ** 2]);
});

it("cuts a floor at the near plane, and gives each row its true depth", () => {
  const raster = cleared();
  draw(raster, meshOf([-900, 900, 900, -900].map((x, i) => [x, -2, i < 2 ? 900 : -900])), 1);
  expect(pixelsOf(raster, 1)).toBe(50 * 100);
  expect(rows(raster, raster.ids)[49 * 100]).toBe(NOTHING);
  const nearness = rows(raster, raster.pixels.nearness);
  for (const row of [50, 70, 99]) expect(1 / nearness[row * 100 + 13]).toBeCloseTo((2 * 50) / (row - 49.5), 2);
});

it("takes a speck for seen unless it is more than a pixel inside something nearer", () => {
  const raster = cleared();
  draw(raster, square(0.4, 1), 1);
  function speckAt(pixel, depth) {
    const speck = square(1e-4, depth, (pixel * depth) / 50);
    draw(raster, speck, 2);
    return Boolean(raster.kernel.run.couldShowMesh(raster.kernel.mesh(speck).at, raster.rectAt));
  }
  expect([30.2, 19.2, 18.2, 0].map((pixel) => speckAt(pixel, 9))).toEqual([true, true, false, false]);
  expect([speckAt(0, 0.5), speckAt(50.5, 9), speckAt(51.5, 9)]).toEqual([true, true, false]);
});

/** From specks to some that reach behind the camera. */
function scatter(count, random) {
  return Array.from({ length: count }, (_, i) => {
    const depth = 2 + 20 * random();
    const size = i % 60 === 0 ? 30 : depth * 0.03 * 30 ** random();
    const middle = [depth * (2.4 * random() - 1.2), depth * (2.4 * random() - 1.2), -depth];
    const points = [0, 1, 2].map(() => middle.map((value) => Math.fround(value + size * (random() - 0.5))));
    return { points, bothSides: i % 3 === 0 };
  });
}

it("draws what a ray through each pixel meets first, whatever a triangle's size and side", () => {
  const rect = { left: -45, top: -33, right: 46, bottom: 38 };
  const triangles = scatter(200, sequence("triangles"));
  const raster = cleared(rect);
  const sources = [true, false].map((side) => [...triangles.keys()].filter((i) => triangles[i].bothSides === side));
  sources.forEach((own, id) => {
    const corners = own.flatMap((i) => triangles[i].points);
    draw(raster, meshOf(corners, [...corners.keys()]), id, id === 0);
  });

  const [ids, parts, nearness] = [raster.ids, raster.triangles, raster.pixels.nearness].map((own) => rows(raster, own));
  const SLACK = 1e-3;
  const wrong = castRays(triangles, VIEW, rect, SLACK).filter((hits, pixel) => {
    const sure = hits.find(({ inside }) => inside > SLACK);
    if (ids[pixel] === NOTHING) return sure;
    const drawn = hits.find(({ triangle }) => triangle === sources[ids[pixel]][parts[pixel]]);
    return !drawn || Math.abs(drawn.depth * nearness[pixel] - 1) > 1e-4 || drawn.depth > 1.0001 * sure?.depth;
  });
  expect(wrong).toEqual([]);
  expect(new Set(ids.map((id, pixel) => sources[id]?.[parts[pixel]])).size).toBeGreaterThan(40);
  expect(triangles.filter(({ points }) => points.some(([, , z]) => z > 0)).length).toBeGreaterThan(0);
});

it("answers through its pyramid as a look at every pixel would, while more is drawn", () => {
  const random = sequence("footprints");
  const raster = cleared({ left: -70, top: -75, right: 141, bottom: 80 });
  const answers = [];
  for (let round = 0; round < 60; round++) {
    const depth = 2 + round / 3;
    draw(raster, square(depth * 1.6 * random(), depth, depth * (4 * random() - 1.4)), round);
    for (let i = 0; i < 40; i++) {
      const [left, top, size] = [240 * random() - 90, 190 * random() - 95, 150 * random() ** 3];
      const footprint = { left, top, right: left + size, bottom: top + size * random(), nearest: 1 + 30 * random() };
      answers.push([Boolean(raster.couldShow(footprint)), plainCouldShow(raster, footprint)]);
    }
  }
  expect(answers.filter(([own, plain]) => own !== plain)).toEqual([]);
  for (const answer of [true, false]) expect(answers.filter(([own]) => own === answer).length).toBeGreaterThan(300);
});
