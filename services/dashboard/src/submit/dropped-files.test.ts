import { expect, it } from "vitest";
import { findPath } from "./dropped-files.ts";

const files = new Map(["loose.glb", "work/a/map.png", "work/b/map.png"].map((path) => [path, {}]));

it.each([
  ["./work/b/../a/map.png", "work/a/map.png"],
  ["../assets/loose.glb", "loose.glb"],
  ["b/map.png", "work/b/map.png"],
  ["map.png", undefined],
  ["work/c/map.png", undefined],
  ["very-loose.glb", undefined],
])("takes %s for %s", (wanted, found) => {
  expect(findPath(files, wanted)).toBe(found);
});
