// Runs the manual's commands, as they stand there, in folders outside the checkout.
import { execFile } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { Client } from "@crowdfarm/client";
import { beforeAll, expect, it } from "vitest";
import { tool } from "../crowd/openusd.ts";
import { blocksOf, isRun, RUN_PAGES } from "../docs/pages.ts";
import { scratchFolder, startService } from "../support/cli.ts";
import { describeWith, root, shared } from "../support/needs.ts";
import { tinyShot, writeFiles } from "../support/shots.ts";

let url;
let farm;
beforeAll(async () => {
  ({ url } = await startService(["serve", "--slots", "2"]));
  farm = new Client({ url });
});

const PRELUDE = `
crowdfarm() { "$NODE" "$ROOT/dist/cli.js" "$@"; }
curl() { command curl --silent --show-error --fail-with-body "$@"; }
usdrecord() { xvfb-run -a "$USD/python" "$USD/usdrecord" "$@"; }
`;

async function shell(cwd, script, more = {}) {
  const env = { ...process.env, CROWDFARM_URL: url, CROWDFARM_TOKEN: "", NODE: process.execPath, ROOT: root, ...more };
  return (await promisify(execFile)("bash", ["-euo", "pipefail", "-c", PRELUDE + script], { cwd, env })).stdout;
}

/** Saves a page's files and runs its commands, in its order. Gives what they print. */
async function follow(page, folder, { rewrite = (text) => text, env = {} } = {}) {
  let printed = "";
  for (const block of blocksOf(page)) {
    if (block.file) writeFiles(folder, { [block.file]: block.text });
    else if (isRun(block)) printed += await shell(folder, rewrite(block.text), env);
  }
  return printed;
}

const read = (folder, file) => readFileSync(path.join(folder, file), "utf8");
const manifestIn = (folder, out) => JSON.parse(read(folder, `${out}/manifest.json`));

it("takes the tutorial from a character to a redistributed sequence", async () => {
  const folder = scratchFolder();
  await follow(RUN_PAGES.tutorial[0], folder);
  expect(manifestIn(folder, "out")).toMatchObject({ stats: { simulated: 60 }, warnings: [] });
  const [redistribution] = (await farm.batches({ show: "tour" })).items;
  const { shots } = await farm.batchReport(redistribution.id);
  expect(shots.map(({ shot }) => shot).sort()).toEqual(["0010", "0020", "0030"]);
  for (const { pictureChange } of shots) expect(pictureChange).toBeGreaterThan(0);
  expect(read(folder, "review/contact-sheet.png")).toContain("PNG");
  expect(manifestIn(folder, "lighting/0020")).toMatchObject({ shot: "0020", warnings: [] });
  const [handedOver] = (await farm.runs({ show: "tour" })).items;
  expect((await farm.jobs(handedOver.id)).filter(({ cached }) => !cached)).toEqual([]);
});

describeWith(["openusd", "xvfb"], "the pages that work on the example", () => {
  it("run one after another", async () => {
    const [readme, api, rendering, output, review] = RUN_PAGES.example;
    const folder = scratchFolder();
    await follow(readme, folder);
    for (const page of RUN_PAGES.again) await follow(page, scratchFolder());
    expect(manifestIn(folder, "myshot/out").stats.simulated).toBeGreaterThan(1500);
    const [{ id }] = (await farm.runs({ show: "demo" })).items;
    const rewrite = (text) => text.replace(/\bRUN\b/g, id).replace("http://127.0.0.1:7420", url);

    const tower = {
      "tower.obj": "mtllib tower.mtl\nv 0 0 0\nv 1 0 0\nv 0 9 0\nf 1 2 3\n",
      "tower.mtl": "newmtl brick\n",
    };
    writeFiles(folder, { ...tower, "shot.yaml": JSON.stringify(tinyShot({ show: "curl" })) });
    expect(await follow(api, folder, { rewrite })).toMatch(/"id":"sha256:.*"show":"curl".*"state":"succeeded"/s);
    expect(read(folder, "scene.usda")).toBe(read(folder, "myshot/out/scene.usda"));

    await follow(rendering, folder, { rewrite });
    expect(read(folder, "template.json")).toContain("/mnt/shows/sq010_0010");
    expect(read(folder, "runners.csv")).toMatch(/^id,frame,x,y,z/);

    await follow(output, path.join(folder, "myshot/out"), { env: { USD: tool(".") } });
    expect(read(folder, "myshot/out/render.1001.png")).toContain("PNG");

    await follow(review, folder, { rewrite });
    const edited = manifestIn(folder, "out").layers.flatMap((layer) => layer.edited ?? []);
    expect(edited.reduce((sum, { deactivated }) => sum + deactivated, 0)).toBe(1);
    expect(edited.some(({ promoted }) => promoted > 0)).toBe(true);
  });
});

describeWith(["assimp", "files"], "coming from FBX", () => {
  it("gives a character that keeps its skin", async () => {
    const folder = scratchFolder();
    // As text, since assimp cannot read its own binary FBX.
    await shell(folder, 'assimp export "$SAMPLE" knight.fbx -ffbxa', {
      SAMPLE: shared("assets/characters/CesiumMan.glb"),
    });
    expect(await follow(RUN_PAGES.fbx[0], folder)).toMatch(/a skinned model of 4,672 triangles.*Joints \(19\)/s);
  });
});

it("plans the examples, which are too large to run here, and clears up", async () => {
  const folder = scratchFolder();
  symlinkSync(path.join(root, "examples"), path.join(folder, "examples"));
  const rewrite = (text) => text.replace(/crowdfarm run (\S+) --out \S+/g, "crowdfarm plan $1");
  const printed = [];
  for (const page of RUN_PAGES.others) printed.push(await follow(page, folder, { rewrite }));
  for (const stage of ["simulate", "place", "collide"]) expect(printed[0]).toContain(stage);
  expect(printed[1]).toContain("survey");
});
