import { cross, dot, subtract, vec3At } from "@crowdfarm/geometry";
import { expect, it } from "vitest";
import { boxModel } from "./still.ts";

it("makes a centred box whose flat faces look outwards", () => {
  const [{ positions, normals, indices }] = boxModel([2, 4, 6]).lods[0];
  expect([...positions].map(Math.abs)).toEqual(Array(24).fill([1, 2, 3]).flat());
  let volume = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => vec3At(positions, indices[at + corner] * 3));
    const normal = vec3At(normals, indices[at] * 3);
    volume += (dot(cross(subtract(b, a), subtract(c, a)), normal) * Math.abs(dot(a, normal))) / 6;
    expect(dot(a, normal)).toBeGreaterThan(0);
  }
  expect(volume).toBeCloseTo(48, 5);
});
