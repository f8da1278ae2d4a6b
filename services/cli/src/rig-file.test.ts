import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../../../tests/support/cli.ts";
import { readShotFile } from "./rig-file.ts";

const RIG = `
name: crowd
params: { count: { type: integer, default: 5, max: 9 } }
template:
  characters: { knight: { asset: knight.glb } }
  layers: [{ name: fans, solver: stand, count: { $param: count } }]
`;

async function read(use) {
  const folder = scratchFolder();
  await mkdir(path.join(folder, "rigs"));
  await writeFile(path.join(folder, "rigs/crowd.yaml"), RIG);
  await writeFile(path.join(folder, "shot.yaml"), `rig: ${use}\nlayers: [{ name: fans, spacing: 2 }]`);
  return { folder, ...(await readShotFile(path.join(folder, "shot.yaml"))) };
}

it("applies a rig's file, whose paths are its own, and blames it for its own faults", async () => {
  const { folder, spec, locate } = await read("{ file: rigs/crowd.yaml, params: { count: 7 } }");
  expect(spec).toEqual({
    characters: { knight: { asset: path.join(folder, "rigs/knight.glb") } },
    layers: [{ name: "fans", solver: "stand", count: 7, spacing: 2 }],
  });
  expect(locate({ field: "layers[0].solver", message: "bad" }).field).toBe("rig");
  expect(locate({ field: "layers[0].spacing", message: "bad" }).field).toBe("layers[0].spacing");
});

it("leaves a published rig to the service", async () => {
  expect((await read("{ name: crowd }")).spec.rig).toEqual({ name: "crowd" });
});

it.each([
  ["{ file: rigs/crowd.yaml, params: { count: 70 } }", /rig\.params\.count: .*9/],
  ["{ file: rigs/crowd.yaml, version: 2 }", /rig\.version: does not go with `file`/],
  ["{ file: [1] }", /rig\.file: must be a path/],
  ["{ file: rigs/lost.yaml }", /lost\.yaml/],
])("refuses rig: %s", async (use, message) => {
  await expect(read(use)).rejects.toThrow(message);
});
