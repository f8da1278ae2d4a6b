import { expect, it } from "vitest";
import { overBase } from "./over-base.ts";

const rig = { name: "plaza", version: 2, params: { count: 5 } };
const base = { rig, camera: { asset: "a.chan", startFrame: 3, focalLength: 50 } };

it.each([
  ["rig", { params: { wind: 1 } }, { ...rig, params: { count: 5, wind: 1 } }],
  ["rig", { name: "plaza" }, { name: "plaza", params: { count: 5 } }],
  ["rig", { name: "street" }, { name: "street" }],
  ["camera", { keys: [] }, { keys: [], focalLength: 50 }],
])("lays the %s %j over the base's", (field, own, merged) => {
  expect(overBase(base, { [field]: own })[field]).toEqual(merged);
});
