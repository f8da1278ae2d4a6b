import path from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../../../tests/support/cli.ts";
import { writeFiles } from "../../../tests/support/shots.ts";
import { readSpecFile } from "./spec-file.ts";

it("anchors references as USD would, in a shot and in a rig", async () => {
  const given = ["./absent.usd", "here.usd", "search/path.usd", "asset://a/b.usd", "/show/../sets/a.usd"];
  const fields = {
    set: given.map((reference) => ({ reference })),
    characters: { a: { reference: { path: "../a.usd" } } },
  };
  const folder = writeFiles(scratchFolder(), {
    "here.usd": "",
    "a.json": JSON.stringify({ ...fields, template: fields }),
  });
  const { spec } = await readSpecFile(path.join(folder, "a.json"));
  for (const { set, characters } of [spec, spec.template]) {
    expect(set.map(({ reference }) => reference)).toEqual([
      `${folder}/absent.usd`,
      `${folder}/here.usd`,
      "search/path.usd",
      "asset://a/b.usd",
      "/sets/a.usd",
    ]);
    expect(characters.a.reference.path).toBe(path.join(folder, "../a.usd"));
  }
});
