import { expect, it } from "vitest";
import { placesOf } from "./asset-files.ts";

const places = (...paths) => {
  const found = placesOf({ files: paths.map((path) => ({ path })) });
  return found && [...found.values()];
};

it("puts the main file deep enough for side files above it", () => {
  expect(places("a.gltf", "../../maps/a.png", "../a.bin")).toEqual(["_/_/a.gltf", "maps/a.png", "_/a.bin"]);
});

it.each(["/maps/a.png", "C:/a.png", "..\\a.png", "maps/../../a.png", "..", "A.gltf", "a.gltf/b", "x".repeat(256)])(
  "finds no place for %j",
  (path) => expect(places("a.gltf", path)).toBeUndefined(),
);
