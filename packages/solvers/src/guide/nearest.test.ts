import { makeRandom } from "@crowdfarm/common";
import { Ray, Triangle, Vector3 } from "three";
import { expect, test } from "vitest";
import { makeNearest, TriangleTree } from "./nearest.ts";
import { makeHit } from "./triangle.ts";

test("a segment's first hit is the one that three.js finds, before and after the mesh moves", () => {
  const random = makeRandom(0, "test")("point");
  const corners = new Uint32Array(3 * 60).map((_, corner) => corner);
  const pointsOf = (pose) =>
    new Float64Array(3 * corners.length).map((_, at) => random(pose, at) + Math.floor(at / 27));
  const tree = new TriangleTree(pointsOf(0), corners);
  let hits = 0;
  for (const pose of [0, 1]) {
    const points = pointsOf(pose);
    tree.moveTo(points);
    // The first pose leaves half of the boxes unsplit.
    for (let i = 0; i < 40 * (1 + pose); i++) {
      const [from, to] = [2, 3].map((end) => new Vector3(...[0, 1, 2].map((axis) => random(end, 3 * i + axis))));
      from.addScalar(i / 4 - 1);
      const span = to
        .addScalar(i / 4)
        .clone()
        .sub(from);
      const ray = new Ray(from, span.clone().normalize());
      let [share, normal] = [1, undefined];
      for (let at = 0; at < points.length; at += 9) {
        const [a, b, c] = [0, 3, 6].map((corner) => new Vector3().fromArray(points, at + corner));
        const own = ray.intersectTriangle(a, b, c, false, new Vector3())?.distanceTo(from) / span.length();
        if (own < share) [share, normal] = [own, Triangle.getNormal(a, b, c, new Vector3())];
      }
      const hit = tree.cast(...from, ...span, makeHit());
      expect(hit.share).toBeCloseTo(share, 9);
      if (!normal) continue;
      hits++;
      expect(hit.isBack).toBe(normal.dot(span) > 0);
      expect(normal.dot(new Vector3(...hit.normal))).toBeCloseTo(hit.isBack ? -1 : 1, 9);
    }
  }
  expect(hits).toBeGreaterThan(10);
});

test("a tree of no triangles finds nothing", () => {
  const tree = new TriangleTree(new Float32Array(0), new Uint32Array(0));
  expect(tree.nearest(0, 0, 0, makeNearest()).triangle).toBe(-1);
  expect(tree.cast(0, 0, 0, 1, 1, 1, makeHit()).share).toBe(1);
});
