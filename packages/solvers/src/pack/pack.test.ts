import { boxModel, makeMaterial, rigidWeights, staticModel, withNormals } from "@crowdfarm/character";
import { SetPiece } from "@crowdfarm/crowd";
import { BoxGeometry, IcosahedronGeometry, PlaneGeometry, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { Guide } from "../guide/guide.ts";
import { boxMember, matrixAt, piece, ring } from "../testing/bodies.ts";
import { member, simulate } from "../testing/simulate.ts";

const RADIUS = 0.25;
const crate = boxMember("crate", [0.3, 0.3, 0.3]);

/** From three.js geometries, whose triangles `keep` may thin out. */
function modelOf(geometries, keep = (_corners) => true) {
  const corners = geometries.flatMap((shape) => [
    ...(shape.index ? shape.toNonIndexed() : shape).attributes.position.array,
  ]);
  const triangles = Array.from({ length: corners.length / 9 }, (_, i) => corners.slice(9 * i, 9 * i + 9)).filter(keep);
  const positions = Float32Array.from(triangles.flat());
  const count = positions.length / 3;
  const mesh = {
    material: 0,
    positions,
    indices: Uint32Array.from({ length: count }, (_, i) => i),
    ...rigidWeights(count),
  };
  return staticModel([withNormals(mesh)], [makeMaterial("plain")]);
}

const moving = (model, ...keys) =>
  new SetPiece(model, {
    keys: keys.map((key) => ({ position: [0, 0, 0], rotation: [0, 0, 0], scale: [1, 1, 1], ...key })),
  });

function pack(guide, fields, more = {}) {
  const own = { guide: "body", radius: RADIUS, scale: 1, roll: 0, facingJitter: 0, ...fields };
  return simulate("pack", own, { cast: [crate], guide: () => new Guide(guide), curves: () => [], ...more });
}

const centres = (run, frame) =>
  Array.from(run.agents.ids, (_, agent) => new Vector3(0, 0.15, 0).applyMatrix4(matrixAt(run, agent, frame)));
const axisOf = (run, agent, frame, axis) => new Vector3().setFromMatrixColumn(matrixAt(run, agent, frame), axis);
const nearestOf = (points) =>
  Math.min(...points.map((a, i) => Math.min(...points.slice(0, i).map((b) => a.distanceTo(b)))));
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const beyond = (point, half) => Math.max(...half.map((side, axis) => Math.abs(point.getComponent(axis)) - side));

describe("pack", () => {
  it("fills a volume evenly, keeps its spheres apart, and goes with a guide that moves and turns", async () => {
    const guide = moving(boxModel([8, 4, 2]), { frame: 1 }, { frame: 13, position: [12, 0, 0], rotation: [0, 90, 0] });
    const run = await pack(guide, { fill: "volume", count: 500, flow: { drift: 0 } }, { last: 13 });
    const first = centres(run, 1);
    const last = centres(run, 13).map(({ x, y, z }) => new Vector3(-z, y, x - 12));
    for (const points of [first, last]) {
      expect(Math.max(...points.map((point) => beyond(point, [4, 2, 1])))).toBeLessThan(0.03);
      expect(nearestOf(points)).toBeGreaterThan(1.95 * RADIUS);
      const octants = Array.from({ length: 8 }, (_, i) =>
        points.filter(({ x, y, z }) => (x > 0) + 2 * (y > 0) + 4 * (z > 0) === i),
      );
      for (const { length } of octants) expect(Math.abs(length / (500 / 8) - 1)).toBeLessThan(0.25);
    }
    expect(mean(first.map((point, agent) => point.distanceTo(last[agent])))).toBeLessThan(0.1);
    expect(run.warnings).toEqual([]);
  });

  it("makes a shell as thick as its count needs, with each agent's up along the normal and its aim along the curves", async () => {
    const fields = { count: 1500, flow: { curves: "round", noise: 0, drift: 1.2 } };
    const run = await pack(piece(modelOf([new IcosahedronGeometry(5, 12)])), fields, {
      last: 13,
      curves: () => [ring(5, 32)],
    });
    const [first, last] = [1, 13].map((frame) => centres(run, frame));
    const inner = Math.cbrt(5 ** 3 - (1500 * RADIUS ** 3) / 0.55);
    expect(Math.min(...last.map((point) => point.length()))).toBeCloseTo(inner, 1);
    expect(Math.max(...last.map((point) => point.length()))).toBeCloseTo(5, 1);
    expect(
      Math.min(...last.map((point, agent) => axisOf(run, agent, 13, 1).dot(point.clone().normalize()))),
    ).toBeGreaterThan(0.98);

    const belt = [...last.keys()].filter((agent) => Math.abs(last[agent].y) < 2);
    const east = (agent) => new Vector3(last[agent].z, 0, -last[agent].x).normalize();
    expect(Math.min(...belt.map((agent) => axisOf(run, agent, 13, 2).dot(east(agent))))).toBeGreaterThan(0.98);
    expect(mean(belt.map((agent) => last[agent].clone().sub(first[agent]).dot(east(agent))))).toBeCloseTo(0.6, 1);
  });

  it("travels at a clip's own speed, and lays an upright clip along the flow", async () => {
    const sheet = piece(modelOf([new PlaneGeometry(12, 400).rotateX(-Math.PI / 2)]));
    const fields = {
      count: 30,
      radius: 0.05,
      thickness: 0.01,
      speed: 1,
      flow: { curves: "ahead", noise: 0, drift: 0 },
    };
    const along = [{ closed: false, points: [-300, 300].map((z) => [0, 0, z]) }];
    const run = await pack(sheet, fields, { last: 25, cast: [member("person", ["walk"])], curves: () => along });
    const [first, last] = [1, 25].map(run.positions);
    expect(mean(last.map(([, , z], agent) => z - first[agent][2]))).toBeCloseTo(1.3, 1);
    expect(mean(last.map((_, agent) => axisOf(run, agent, 25, 1).z))).toBeGreaterThan(0.95);
  });

  it("says how many can fit, and that many do", async () => {
    const guide = piece(boxModel([4, 4, 4]));
    const { message } = await pack(guide, { fill: "volume", count: 5000 }).catch((error) => error);
    const most = Number(/^5000 agents cannot fit in "body", which holds (\d+) of radius 0.25 m/.exec(message)?.[1]);
    expect(most / ((0.55 * 4 ** 3) / ((4 / 3) * Math.PI * RADIUS ** 3))).toBeCloseTo(1, 1);
    expect(nearestOf(centres(await pack(guide, { fill: "volume", count: most }), 1))).toBeGreaterThan(1.9 * RADIUS);
  });

  it("grows agents that leave room to spare, if it is asked to", async () => {
    const fields = { fill: "volume", count: 67 };
    const scales = async (grow) =>
      mean([...(await pack(piece(boxModel([4, 4, 4])), { ...fields, grow })).agents.scale]);
    expect(await scales(false)).toBe(1);
    expect(await scales(true)).toBeCloseTo(Math.cbrt((0.55 * 4 ** 3) / (67 * (4 / 3) * Math.PI * RADIUS ** 3)), 1);
  });

  it("loses no agent to a missing lid, faces with no area, or faces that are buried in another part", async () => {
    const flat = new PlaneGeometry(3, 0).translate(0, 1, 0);
    const parts = [new BoxGeometry(4, 4, 4), new BoxGeometry(4, 4, 4).translate(3, 0.01, 0.01), flat];
    const open = modelOf(parts, (corners) => ![1, 4, 7].every((at) => corners[at] === 2));
    const guide = moving(open, { frame: 1 }, { frame: 9, position: [0, 0, 4] });
    const points = centres(await pack(guide, { count: 300, thickness: 0.4, flow: { drift: 2 } }, { last: 9 }), 9);
    const outside = points.map((point) => beyond(point.sub(new Vector3(1.5, 0, 4)), [3.5, 2, 2]));
    expect(Math.max(...outside)).toBeLessThan(0.1);
    const walled = points.filter(({ x }) => x > -0.5 && x < 0.5);
    expect(walled.length).toBeGreaterThan(15);
    expect(Math.min(...walled.map((point) => beyond(point, [3.5, 2, 2])))).toBeGreaterThan(-0.5);
  });

  it("tints agents by the guide's material over them, and names one that it lacks", async () => {
    const [low, high] = [-1, 1].map((y) => modelOf([new BoxGeometry(2, 2.2, 2).translate(0, y, 0)]).lods[0][0]);
    const guide = piece(
      staticModel([low, { ...high, material: 1 }], [makeMaterial("trousers"), makeMaterial("shirt")]),
    );
    const run = await pack(guide, { count: 80, tint: [[0, 0, 1]], materialTints: { shirt: [[1, 0, 0]] } });
    const redsAt = (side) =>
      centres(run, 0).flatMap(({ y }, agent) => (y * side > 0.3 ? run.agents.tint[3 * agent] : []));
    expect([mean(redsAt(-1)), mean(redsAt(1))]).toEqual([0, 1]);
    await expect(pack(guide, { count: 1, materialTints: { skirt: ["#ff0000"] } })).rejects.toThrow(
      'the guide "body" has no material "skirt". Did you mean "shirt"?',
    );
  });

  it("refuses the volume of a sheet, and warns of a guide that crushes its agents", async () => {
    await expect(pack(piece(modelOf([new PlaneGeometry(9, 9)])), { fill: "volume", count: 5 })).rejects.toThrow(
      'the guide "body" encloses nothing. Close it, or use fill: shell',
    );
    const shrinking = moving(boxModel([4, 4, 4]), { frame: 1 }, { frame: 9, scale: [0.4, 0.4, 0.4] });
    const run = await pack(shrinking, { fill: "volume", count: 400 }, { last: 9 });
    expect(run.warnings).toEqual([expect.stringMatching(/^from frame \d the guide "body" has too little room/)]);
    expect(Math.max(...centres(run, 9).map((point) => beyond(point, [0.8, 0.8, 0.8])))).toBeLessThan(0.1);
  });
});
