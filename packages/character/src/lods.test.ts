import { BoxGeometry, SphereGeometry } from "three";
import { expect, it } from "vitest";
import { withLods } from "./lods.ts";
import { rigidWeights, triangleCount } from "./mesh.ts";
import { boxModel } from "./still.ts";

function modelOf(geometry, uvs) {
  const { position, normal } = geometry.attributes;
  const indices = Uint32Array.from(geometry.index.array);
  const mesh = {
    material: 0,
    positions: position.array,
    normals: normal.array,
    uvs,
    indices,
    ...rigidWeights(position.count),
  };
  return { ...boxModel([1, 1, 1]), lods: [[mesh]] };
}

it("reaches its shares of a mesh", () => {
  const { lods } = withLods(modelOf(new SphereGeometry(1, 60, 30)));
  expect(lods.map((level) => triangleCount(level) / triangleCount(lods[0]))).toEqual(
    [1, 0.35, 0.12, 0.04].map((share) => expect.closeTo(share, 2)),
  );
});

it("goes below its shares of a dense mesh, and keeps to its surface with no unused vertex", () => {
  const { lods } = withLods(modelOf(new SphereGeometry(1, 96, 48)));
  expect(lods.slice(1).map(triangleCount)).toEqual([2000, 450, 200].map((most) => expect.closeTo(most, -1)));
  const [{ positions, indices }] = lods[3];
  expect(new Set(indices).size).toBe(positions.length / 3);
  for (let at = 0; at < positions.length; at += 3)
    expect(Math.hypot(...positions.subarray(at, at + 3))).toBeCloseTo(1, 1);
});

it("never stretches a triangle between two patches of a texture atlas", () => {
  // Each side of a ball has its own patch, so close to the others that the simplifier hardly minds crossing them.
  const ball = new BoxGeometry(1, 1, 1, 9, 9, 9);
  const { position, normal } = ball.attributes;
  for (let at = 0; at < position.array.length; at += 3) {
    const point = position.array.subarray(at, at + 3);
    point.set(point.map((value) => value / Math.hypot(...point)));
    normal.array.set(point, at);
  }
  const uvs = Float32Array.from({ length: position.count * 2 }, (_, i) => Math.floor(i / 200) / 1000);
  for (const [mesh] of withLods(modelOf(ball, uvs)).lods) {
    const patches = Array.from(mesh.indices, (vertex) => mesh.uvs[vertex * 2]);
    expect(patches).toEqual(patches.map((_, corner) => patches[corner - (corner % 3)]));
    expect(new Set(patches).size).toBe(6);
  }
});

it("leaves a box whole at every level", () => {
  expect(withLods(boxModel([1, 2, 3])).lods.map(triangleCount)).toEqual([12, 12, 12, 12]);
});
