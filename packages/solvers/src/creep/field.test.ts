import { Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { Guide } from "../guide/guide.ts";
import { Field } from "./field.ts";
import { Graph } from "./graph.ts";
import { Surface } from "./surface.ts";
import { at, box, creep, grid, line, meshOf, placed, range, straight } from "./testing/scenes.ts";

describe("curves", () => {
  it("go on over the edges of a coarse box, and draw agents in", async () => {
    const more = { ...line([0, -3, 3], [0, 3, 3], [0, 3, -3]), last: 110 };
    const run = await creep(box([6, 6, 6]), { count: 1, start: at(2, -2, 3), speed: 2, ...straight, pull: 0.5 }, more);
    const [{ x, y, z }] = run.places(110);
    expect([Math.abs(x) < 0.4, y, z < 0]).toEqual([true, expect.closeTo(3, 4), true]);
    expect(run.forwards(110)[0].z).toBeLessThan(-0.98);
  });

  it("follow the surface, and not the air, from one limb to another", async () => {
    // A strip that is folded back on itself. The curve runs up the outer side of one half.
    const profile = [
      [0, 0],
      [0, 8],
      [0.4, 8],
      [0.4, 0],
    ];
    const { points, faces } = grid(3, 1, (i, j) => [...profile[i], 4 * j]);
    const start = [0, 0.4].map((x) => ({ center: [x, 3, 2], size: [0.1, 2, 3] }));
    const run = await creep(
      placed(meshOf(points, faces)),
      { count: 8, start, ...straight },
      line([0, 1, 2], [0, 5, 2]),
    );
    const ways = run.places(1).map(({ x }, agent) => `${x.toFixed(1)} ${Math.round(run.forwards(1)[agent].y)}`);
    expect(new Set(ways)).toEqual(new Set(["0.0 1", "0.4 -1"]));
  });

  it("make a field with no seam between them, which fades at their reach and turns with the guide", () => {
    const guide = new Guide(box([12, 1, 12], { 0: {}, 10: { rotation: [0, 90, 0] } }));
    const surface = new Surface([guide], 0, 0.7);
    const east = {
      points: [
        [-5, 0.5, -3],
        [5, 0.5, -3],
      ],
    };
    const south = {
      points: [
        [0, 0.5, 3],
        [0, 0.5, 5],
      ],
    };
    const field = new Field(surface, new Graph(surface), { curves: [east, south], step: 0.35, reach: 7, pull: 0 });
    const nearest = surface.finder();
    const spots = range(-150, 150).map((i) => nearest([0.1, 0.5, i / 50]));
    const flows = () => spots.map((spot) => new Vector3(...field.at(spot, [0, 1, 0])));
    const tied = flows();
    expect([tied[0].x, tied[300].z]).toEqual([expect.closeTo(1, 2), expect.closeTo(1, 2)]);
    expect(Math.max(...tied.slice(1).map((flow, i) => flow.distanceTo(tied[i])))).toBeLessThan(0.03);
    expect(Math.hypot(...field.at(nearest([0, -0.5, -1]), [0, -1, 0]))).toBeLessThan(0.01);
    surface.moveTo(10);
    expect([flows()[0].z, flows()[300].x]).toEqual([expect.closeTo(-1, 2), expect.closeTo(1, 2)]);
  });
});
