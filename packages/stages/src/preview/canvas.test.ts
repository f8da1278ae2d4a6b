import { makeMaterial, rigidWeights } from "@crowdfarm/character";
import { identityAffine, linearToSrgb, srgbToLinear } from "@crowdfarm/geometry";
import { expect, it } from "vitest";
import { Canvas } from "./canvas.ts";

/** Looks down -Z, and a metre covers 8 of its 16 pixels at a depth of 1. */
const VIEW = {
  toScreen: Float64Array.of(8, 0, 0, 0, -8, 0, -8, -8, -1, 0, 0, 0),
  position: [0, 0, 0],
  near: 0.1,
  far: 99,
};

/** It fills the picture, with its normals straight up. */
function paintWall(canvas, depth, { material = {}, uvScale = 1, colors, ...rest }) {
  const corners = [-1, 1, 1, -1].map((x, i) => [x, i < 2 ? -1 : 1]);
  const mesh = {
    positions: Float32Array.from(corners.flatMap(([x, y]) => [x * depth, y * depth, -depth])),
    normals: Float32Array.from(corners.flatMap(() => [0, 1, 0])),
    uvs: Float32Array.from(corners.flat(), (value) => (uvScale * (value + 1)) / 2),
    ...{ colors, indices: Uint32Array.of(0, 1, 2, 0, 2, 3), ...rigidWeights(4) },
  };
  const skinning = canvas.raster.skinningOf(identityAffine(), 1);
  canvas.paint({ mesh, skinning, material: makeMaterial("wall", material), color: [1, 1, 1], owner: 5, ...rest });
}

/** Of red, on a surface that faces up: the sun at its height, and the sky. */
const LIGHT = (0.78 * 0.9) / Math.hypot(0.6, 0.9, 0.7) + 0.34;
const byteOf = (red) => 255 * linearToSrgb(red * LIGHT);
const redsOf = (picture, row) => Array.from({ length: 16 }, (_, x) => picture[3 * (16 * row + x)]);
const expectReds = (picture, row, reds) =>
  expect(redsOf(picture, row).filter((byte, x) => Math.abs(byte - byteOf(reds(x))) > 1)).toEqual([]);

it("lights vertex colours, and mixes a see-through surface over them without taking their id", () => {
  const canvas = new Canvas([16, 16], 2, VIEW);
  paintWall(canvas, 4, { colors: Float32Array.from([0, 1, 1, 0].flatMap((red) => [red, 0, 0])) });
  paintWall(canvas, 2, { material: { alphaMode: "blend", opacity: 0.25 }, color: [0.8, 0, 0], owner: 6 });
  const { picture, owners } = canvas.finish();
  expectReds(picture, 9, (x) => (0.75 * (x + 0.5)) / 16 + 0.25 * 0.8);
  expect(new Set(owners)).toEqual(new Set([5]));
});

it.each([
  ["repeat", [0, 1, 0, 1]],
  ["mirror", [0, 1, 1, 0]],
  ["clamp", [0, 1, 1, 1]],
])("wraps a texture by %s, and cuts out its clear texels", (wrapS, columns) => {
  const canvas = new Canvas([16, 16], 1, VIEW);
  const texels = Uint8Array.from(
    [
      [0, 0, 0, 0],
      [0, 0, 0, 0],
      [60, 0, 0, 255],
      [200, 0, 0, 255],
    ].flat(),
  );
  const colorMap = { width: 2, height: 2, texels, wrapS, wrapT: "clamp" };
  paintWall(canvas, 4, { material: { alphaMode: "mask" }, uvScale: 2, colorMap });
  const { picture, owners } = canvas.finish();
  expectReds(picture, 14, (x) => srgbToLinear([60, 200][columns[x >> 2]] / 255));
  expect([owners[16 * 14], owners[16 * 3]]).toEqual([5, -1]);
});
