import { applyRig, checkShot, parseRig } from "@crowdfarm/spec";
import { expect, it } from "vitest";
import { startingShot } from "./starting-shot.ts";

const fans = { name: "fans", solver: "stand", characters: ["person"], count: { $param: "count" } };

it.each([
  ["1001-1024", { area: { along: "kerb", width: 2 } }, {}],
  ["11-34", { area: { ground: "floor" }, time: { range: "1-500", offset: -10 } }, {}],
  ["7", { area: { radius: 3 } }, { preview: { frames: 7 } }],
])("starts a shot of frames %s that passes the checks", (frames, layer, template) => {
  const rig = parseRig({
    name: "plaza",
    params: { count: { type: "integer", min: 10 }, who: { type: "asset" } },
    needs: { set: ["floor"], curves: ["kerb"] },
    template: { characters: { person: { asset: { $param: "who" } } }, layers: [{ ...fans, ...layer }], ...template },
  });
  const { spec, faults } = applyRig(startingShot("demo", "new", rig), rig);
  expect(spec.frames).toBe(frames);
  expect(checkShot(spec, new Map(), faults).shot.layers[0].params.count).toBe(10);
});
