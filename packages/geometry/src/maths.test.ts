import { Euler, Matrix4, PerspectiveCamera, Quaternion, Vector3 } from "three";
import { expect, it } from "vitest";
import { affineFromTransform, invertAffine, transformPoint } from "./affine.ts";
import { lookAtRotation, viewAt } from "./camera.ts";
import { PointGrid } from "./point-grid.ts";
import { quatFromEuler, slerp } from "./quaternion.ts";
import { makeTransform } from "./transform.ts";
import { DEGREES } from "./vector.ts";

// three.js is the judge.

const near = (values) => [...values].map((value) => expect.closeTo(value, 5));

it("scales, rotates about X then Y then Z, and translates; and undoes that", () => {
  const matrix = [];
  affineFromTransform(makeTransform([1, 2, 3], quatFromEuler([10, 50, -80]), [2, 3, 4]), 0, matrix, 0);
  const rotation = new Quaternion().setFromEuler(new Euler(10 * DEGREES, 50 * DEGREES, -80 * DEGREES, "ZYX"));
  const expected = new Vector3(5, 6, 7).applyMatrix4(
    new Matrix4().compose(new Vector3(1, 2, 3), rotation, new Vector3(2, 3, 4)),
  );
  expect(transformPoint(matrix, 0, [5, 6, 7])).toEqual(near(expected));
  invertAffine(matrix, 0, matrix, 0);
  expect(transformPoint(matrix, 0, expected.toArray())).toEqual(near([5, 6, 7]));
});

it.each([1, 60, 200])("turns %d degrees along the shorter arc", (degrees) => {
  const [from, to, out] = [quatFromEuler([20, 0, 0]), quatFromEuler([20, degrees, 0]), []];
  slerp(from, 0, to, 0, 0.3, out, 0);
  expect(out).toEqual(near(new Quaternion(...from).slerp(new Quaternion(...to), 0.3)));
});

it.each([[[4, 3, 9]], [[-4, -3, -9]], [[0, 9, 0.001]]])("projects a point from a camera at %j", (position) => {
  const judge = new PerspectiveCamera((2 * Math.atan(12 / 50)) / DEGREES, 1.5);
  judge.position.set(...position);
  judge.lookAt(0, 1, 0);
  judge.updateMatrixWorld();
  const expected = new Vector3(1, 2, 0.5).project(judge);
  const camera = {
    resolution: [300, 200],
    aperture: [36, 24],
    apertureOffset: [0, 0],
    clippingRange: [0.1, 100],
    frames: [1],
    transforms: makeTransform(position, lookAtRotation(position, [0, 1, 0], 0)),
    focalLengths: [50],
  };
  const [x, y, depth] = transformPoint(viewAt(camera, 1).toScreen, 0, [1, 2, 0.5]);
  expect([x / depth, y / depth]).toEqual(near([150 + 150 * expected.x, 100 - 100 * expected.y]));
});

it("finds neighbours across cells, on both sides of zero", () => {
  const grid = new PointGrid(1);
  grid.add(-0.1, 0, 0.1);
  const places = [
    [0.5, 0, -0.5],
    [-1.05, 0, 0.1],
    [0.95, 0, 0.1],
    [-0.1, 1.1, 0.1],
    [32767.9, 0, 0.1],
  ];
  expect(places.map((place) => grid.hasNearerThan(1, ...place))).toEqual([true, true, false, false, false]);
});
