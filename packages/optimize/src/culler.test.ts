import { LIMITS } from "@crowdfarm/common";
import { expect, it } from "vitest";
import { Culler, countSightings } from "./index.ts";
import { cameraAt, human, wanderers } from "./testing/crowds.ts";

it("culls as many layers as a shot may have", () => {
  // Every other one stands behind the camera. One coarse body keeps it quick.
  const model = { ...human, lods: human.lods.slice(-1) };
  const layers = Array.from({ length: LIMITS.layers }, (_, i) => ({
    crowd: wanderers({ count: 1, side: 0, centre: [i - LIMITS.layers / 2, 0, i % 2 ? 400 : 0], model }),
    lods: new Uint8Array(1),
    leaders: new Map([[1, new Int32Array(1)]]),
    cull: { margin: 0, keepNear: 0 },
  }));
  const sightings = countSightings(new Culler(layers, [], cameraAt([0, 1, 300], [0, 1, 0])), [1]);
  expect(sightings.map(({ seen }) => seen[0])).toEqual(layers.map((_, i) => 1 - (i % 2)));
});
