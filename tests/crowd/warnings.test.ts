// Mistakes that still give a scene, so that only a warning shows them. scene.test.ts has those of clips and the camera.
import { checkShot } from "@crowdfarm/spec";
import { expect, it } from "vitest";
import { runStages } from "../support/run-stages.ts";
import { fans, GROUND, shot } from "./shots.ts";

const at = (y) => [fans({ area: { center: [0, y, 0], size: [10, 10] } })];
const box = (name, size, y, z = 0) => ({ name, box: size, position: [0, y, z] });
const ROOF = box("roof", [30, 0.2, 30], 4);

it.each([
  [
    "sunk to the waist",
    [GROUND],
    -0.9,
    /^unroll\/layer\/fans: on frame 1 most agents of "fans" are under the ground, by about 0.9 m/,
  ],
  ["far below", [GROUND], -5, /under the ground, by about 5 m/],
  ["inside a thick ground", [box("rock", [200, 20, 200], -10)], -1, /under the ground, by about 1 m/],
  ["inside a terrace on the ground", [GROUND, box("terrace", [30, 2, 30], 0.2)], 0, /by about 1.2 m/],
  ["behind a wall", [GROUND, box("wall", [100, 40, 1], 0, 12)], 0, /every agent of "fans" .* is hidden/],
  ["on the ground", [GROUND], 0, undefined],
  ["ankle deep", [GROUND], -0.1, undefined],
  ["under a roof", [GROUND, ROOF], 0, undefined],
  ["under a roof, with no floor", [ROOF], 0, undefined],
  ["in water", [{ ...GROUND, opacity: 0.5 }], -0.9, undefined],
])("judges a crowd that is %s", async (_, set, y, message) => {
  const { manifest } = await runStages(shot({ frames: 1, set, layers: at(y) }));
  expect(manifest.warnings).toEqual(message ? [expect.stringMatching(message)] : []);
});

it("warns of a height in centimetres before anything runs", () => {
  const warnings = (height) =>
    checkShot(shot({ characters: { person: { asset: "builtin:human", height } } }), new Map()).warnings;
  expect(warnings(180)).toEqual([
    { field: "characters.person.height", message: "it will be 180 m tall. For 180 cm, write 1.8" },
  ]);
  expect(warnings(1.8)).toEqual([]);
});
