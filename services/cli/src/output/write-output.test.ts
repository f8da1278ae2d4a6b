import { readdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { InputError, sha256 } from "@crowdfarm/common";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../../../../tests/support/cli.ts";
import { filesIn, writeFiles } from "../../../../tests/support/shots.ts";
import { checkFolder } from "./folder.ts";
import { writeOutput } from "./write-output.ts";

const FIRST = { "scene.usda": "one", "preview/1.png": "first", "old/deep/a.usdc": "a" };
const SECOND = { "scene.usda": "two", "preview/2.png": "second" };

function manifestOf(files) {
  const listed = Object.entries(files).map(([file, text]) => ({ path: file, sha256: sha256(text) }));
  return JSON.stringify({ manifestVersion: 1, files: listed });
}

function write(folder, files, serve = (file) => files[file]) {
  return writeOutput(folder, Buffer.from(manifestOf(files)), async function* (file) {
    yield Buffer.from(serve(file));
  });
}

const contentsOf = (folder) => filesIn(folder, String);
const whole = (files) => ({ ...files, "manifest.json": manifestOf(files) });

describe("writing an output", () => {
  it("replaces an earlier output and keeps the user's files", async () => {
    const mine = { "notes.txt": "mine", "preview/paintover.png": "mine too" };
    const folder = writeFiles(scratchFolder(), mine);
    await write(folder, FIRST);
    await write(folder, SECOND);
    expect(contentsOf(folder)).toEqual({ ...whole(SECOND), ...mine });
    expect(readdirSync(folder).sort()).toEqual(["manifest.json", "notes.txt", "preview", "scene.usda"]);
  });

  it("keeps a file of an earlier output that the user has changed", async () => {
    const folder = writeFiles(scratchFolder(), { ...whole(FIRST), "preview/1.png": "painted over" });
    await write(folder, SECOND);
    expect(contentsOf(folder)).toEqual({ ...whole(SECOND), "preview/1.png": "painted over" });
  });

  it("downloads only what is not there", async () => {
    const asked = [];
    const next = { ...FIRST, "scene.usda": "moved" };
    await write(writeFiles(scratchFolder(), whole(FIRST)), next, (file) => asked.push(file) && next[file]);
    expect(asked).toEqual(["scene.usda"]);
  });

  it.each([
    [{ "scene.usda": "mine" }, /"scene.usda" is in no manifest/],
    [{ "manifest.json": '{"files":[]}' }, /"manifest.json" is in no manifest/],
    [{ ...whole(FIRST), "scene.usda": "edited" }, /"scene.usda" has changed since/],
    [{ "scene.usda/inside": "mine" }, /"scene.usda" was not made by crowdfarm/],
  ])("refuses a clash, before the run too, and changes nothing: %j", async (before, message) => {
    const folder = writeFiles(scratchFolder(), before);
    await expect(checkFolder(folder)).rejects.toThrow(message);
    await expect(write(folder, SECOND)).rejects.toThrow(InputError);
    expect(contentsOf(folder)).toEqual(before);
  });

  it("spares a file that is saved during the download", async () => {
    const folder = scratchFolder();
    const saving = (file) => writeFiles(folder, { "scene.usda": "just saved" }) && SECOND[file];
    await expect(write(folder, SECOND, saving)).rejects.toThrow(/would overwrite .*"scene.usda"/);
    expect(contentsOf(folder)).toEqual({ "scene.usda": "just saved" });
  });

  it("follows no link, to write or to remove", async () => {
    const elsewhere = writeFiles(scratchFolder(), { "1.png": "first" });
    const folder = writeFiles(scratchFolder(), { "manifest.json": manifestOf(FIRST) });
    symlinkSync(elsewhere, path.join(folder, "preview"));
    await expect(write(folder, SECOND)).rejects.toThrow(/"preview" was not made by crowdfarm/);
    await write(folder, { "scene.usda": "alone" });
    expect(contentsOf(elsewhere)).toEqual({ "1.png": "first" });
  });

  it.each(["../beside.txt", "a/../../beside.txt", "/beside.txt", "..\\beside.txt"])(
    "neither writes nor removes %s",
    async (file) => {
      const parent = writeFiles(scratchFolder(), {
        "beside.txt": "mine",
        "out/manifest.json": manifestOf({ [file]: "mine" }),
      });
      const folder = path.join(parent, "out");
      await expect(write(folder, { [file]: "theirs" })).rejects.toThrow(/not a path inside the output/);
      await write(folder, SECOND);
      expect(contentsOf(parent)["beside.txt"]).toBe("mine");
    },
  );

  it("leaves the earlier output whole when a download is damaged", async () => {
    const folder = writeFiles(scratchFolder(), whole(FIRST));
    const damaging = (file) => (file === "preview/2.png" ? "seco" : SECOND[file]);
    await expect(write(folder, SECOND, damaging)).rejects.toThrow(/"preview\/2.png" arrived damaged/);
    expect(contentsOf(folder)).toEqual(whole(FIRST));
  });

  it("takes over from a fetch that was killed while moving files into place", async () => {
    const staging = `.crowdfarm-partial-${process.pid}-abc123`;
    const folder = writeFiles(scratchFolder(), {
      ...whole(FIRST),
      ...SECOND,
      [`${staging}/manifest.json`]: manifestOf(SECOND),
    });
    await write(folder, { "scene.usda": "three" });
    expect(contentsOf(folder)).toEqual(whole({ "scene.usda": "three" }));
  });

  it("refuses a file for a folder", async () => {
    const file = path.join(writeFiles(scratchFolder(), { out: "mine" }), "out");
    await expect(checkFolder(file)).rejects.toThrow(/is a file, not a folder/);
    await expect(checkFolder(path.join(file, "below"))).rejects.toThrow(/is a file, not a folder/);
  });
});
