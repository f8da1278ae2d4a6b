import { expect, it } from "vitest";
import { NOTHING, Raster } from "./raster.ts";
import { ScreenMesh } from "./screen-mesh.ts";

const RECT = { left: -50, top: -50, right: 50, bottom: 50 };
/** Looks down -Z, and a metre covers 50 pixels at a depth of 1. */
const TO_SCREEN = [50, 0, 0, 0, -50, 0, 0, 0, -1, 0, 0, 0];

function quad(corners, toScreen = TO_SCREEN) {
  return new ScreenMesh().project(
    toScreen,
    0,
    Float32Array.from(corners.flat()),
    Uint32Array.of(0, 1, 2, 0, 2, 3),
    0.1,
  );
}

/** Facing the camera. */
function square(half, depth, x = 0, toScreen = TO_SCREEN) {
  return quad(
    [
      [x - half, -half, -depth],
      [x + half, -half, -depth],
      [x + half, half, -depth],
      [x - half, half, -depth],
    ],
    toScreen,
  );
}

function cleared() {
  const raster = new Raster(RECT);
  raster.clear(1000);
  return raster;
}

const pixelsOf = (raster, id) => raster.ids.filter((drawn) => drawn === id).length;

it("covers a square's area with no crack, and the nearer square wins in either order", () => {
  const raster = cleared();
  raster.draw(square(0.4, 2), 1, false);
  raster.draw(square(2, 5), 2, false);
  raster.draw(square(0.1, 1), 3, false);
  expect([3, 1, 2].map((id) => pixelsOf(raster, id))).toEqual([10 ** 2, 20 ** 2 - 10 ** 2, 40 ** 2 - 20 ** 2]);
});

it("leaves out back faces, and is not fooled by a mirror", () => {
  const raster = cleared();
  raster.draw(square(-0.2, 1), 1, false);
  raster.draw(
    quad([
      [0, 0, -1],
      [0, 1, -1],
      [1, 1, -1],
      [1, 0, -1],
    ]),
    2,
    false,
  );
  expect([pixelsOf(raster, 1), pixelsOf(raster, 2)]).toEqual([400, 0]);
  raster.draw(square(0.1, 0.5, 0, [-50, ...TO_SCREEN.slice(1)]), 3, false);
  expect(pixelsOf(raster, 3)).toBe(400);
});

it("cuts a floor at the near plane, and gives each row its true depth", () => {
  const raster = cleared();
  raster.draw(
    quad([
      [-900, -2, 900],
      [900, -2, 900],
      [900, -2, -900],
      [-900, -2, -900],
    ]),
    1,
    false,
  );
  expect(pixelsOf(raster, 1)).toBe(50 * 100);
  expect(raster.ids[49 * 100]).toBe(NOTHING);
  for (const row of [50, 70, 99]) expect(1 / raster.nearness[row * 100 + 13]).toBeCloseTo((2 * 50) / (row - 49.5), 3);
});

it("takes a speck for seen unless it is more than a pixel inside something nearer", () => {
  const raster = cleared();
  raster.draw(square(0.4, 1), 1, false);
  const speckAt = (pixel, depth) => raster.couldShowMesh(square(1e-4, depth, (pixel * depth) / 50), RECT);
  expect([30.2, 19.2, 18.2, 0].map((pixel) => speckAt(pixel, 9))).toEqual([true, true, false, false]);
  expect([speckAt(0, 0.5), speckAt(50.5, 9), speckAt(51.5, 9)]).toEqual([true, true, false]);
});
