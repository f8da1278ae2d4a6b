import { boxModel } from "@crowdfarm/character";
import { makeRandom } from "@crowdfarm/common";
import { SetPiece } from "@crowdfarm/crowd";
import { Triangle, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { piece } from "../testing/bodies.ts";
import { human } from "../testing/simulate.ts";
import { Guide } from "./guide.ts";
import { improveNearest, makeNearest } from "./nearest.ts";

const keys = [{ frame: 0, position: [0, 0, 0], rotation: [0, 0, 0], scale: [1, 1, 1] }];

describe("a guide", () => {
  it("joins the vertices that normals split, so that every edge of a box leads to its twin", () => {
    const guide = new Guide(piece(boxModel([1, 2, 3])));
    expect(guide.pointsAt(0)).toHaveLength(3 * 8);
    const next = (corner) => (corner % 3 === 2 ? corner - 2 : corner + 1);
    for (const [corner, other] of guide.neighbours.entries()) {
      expect([guide.triangles[other], guide.triangles[next(other)]]).toEqual([
        guide.triangles[next(corner)],
        guide.triangles[corner],
      ]);
    }
  });

  it("finds the nearest place on a mesh that deforms, as three.js does by trying every triangle", () => {
    const walker = { ...human, clips: human.clips.filter(({ name }) => name === "run") };
    const guide = new Guide(new SetPiece(walker, { keys, clock: { startFrame: 0, fps: 24 } }));
    const random = makeRandom(0, "test")("point");
    for (const frame of [0, 5, 7.5]) {
      const points = guide.pointsAt(frame);
      const triangles = Array.from({ length: guide.triangles.length / 3 }, (_, triangle) => {
        const corners = [0, 1, 2].map((corner) =>
          new Vector3().fromArray(points, 3 * guide.triangles[3 * triangle + corner]),
        );
        return new Triangle(...corners);
      });
      for (let i = 0; i < 10; i++) {
        const point = new Vector3(random(i, 0) - 0.5, 2 * random(i, 1), random(i, 2) - 0.5);
        const distances = triangles.map((triangle) =>
          triangle.closestPointToPoint(point, new Vector3()).distanceTo(point),
        );
        expect(Math.sqrt(guide.nearest(frame, ...point.toArray()).squared)).toBeCloseTo(Math.min(...distances), 6);
      }
    }
  });

  it.each([
    ["a point", [1, 0, 0, 1, 0, 0, 1, 0, 0]],
    ["a line with two corners together", [0, 0, 0, 0, 0, 0, 2, 0, 0]],
    ["a line whose far corners are together", [0, 0, 0, 2, 0, 0, 2, 0, 0]],
    ["a line with its first corner between", [0.5, 0, 0, 2, 0, 0, 0, 0, 0]],
    ["a line with its last corner between", [0, 0, 0, 2, 0, 0, 0.5, 0, 0]],
    ["a line with its second corner between", [0, 0, 0, 0.5, 0, 0, 2, 0, 0]],
  ])("finds the nearest place on a triangle that is %s", (_, points) => {
    const nearest = makeNearest();
    improveNearest(points, Uint32Array.of(0, 1, 2), 0, 1, 3, 0, nearest);
    expect([nearest.x, nearest.y, nearest.squared]).toEqual([expect.closeTo(1), 0, expect.closeTo(9)]);
  });

  it("takes a tied place along", () => {
    const turned = { ...keys[0], frame: 10, position: [5, 0, 0], rotation: [0, 90, 0] };
    const guide = new Guide(new SetPiece(boxModel([2, 2, 2]), { keys: [keys[0], turned] }));
    expect(guide.placeOf(guide.tie([0.3, 0.2, 1.5], 0), 10)).toEqual(
      [6.5, 0.2, -0.3].map((value) => expect.closeTo(value, 5)),
    );
  });
});
