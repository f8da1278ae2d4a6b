import path from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../../../tests/support/cli.ts";
import { writeFiles } from "../../../tests/support/shots.ts";
import { readAsset } from "./local-files.ts";

it("finds a side file in another letter case, and prefers the one that is spelled right", async () => {
  const folder = writeFiles(scratchFolder(), {
    "a.obj": "mtllib LOOKS\\A.MTL b.mtl",
    "Looks/a.mtl": "# first",
    "B.mtl": "# wrong",
    "b.mtl": "# second",
  });
  const { files } = await readAsset(path.join(folder, "a.obj"));
  expect([files.get("LOOKS/A.MTL"), files.get("b.mtl")].map(String)).toEqual(["# first", "# second"]);
});
