// Fixing a crowd in Chromium, against a running service, with OpenUSD to say what was delivered.
import { readFileSync } from "node:fs";
import path from "node:path";
import { Client } from "@crowdfarm/client";
import sharp from "sharp";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startFarm } from "../../scripts/servers/farm.ts";
import { readScene } from "../crowd/openusd.ts";
import { cli, cliJson, scratchFolder, startService } from "../support/cli.ts";
import { describeWith } from "../support/needs.ts";
import { profilesFile, toyRenderer } from "../support/renderers.ts";
import { FANS, specFile, tinyRig, tinyShot } from "../support/shots.ts";
import { button, eventually, link, useBrowser } from "./testing/browser.ts";

const [WIDTH, HEIGHT] = [480, 270];
const camera = { resolution: [WIDTH, HEIGHT], keys: [{ frame: 1, position: [0, 1.5, 12], lookAt: [0, 1, 0] }] };
const layer = { ...FANS, count: 12, area: { size: [9, 10] }, spacing: 1.8, time: { range: "1-9" } };
const shotSpec = (shot, more) => tinyShot({ shot, camera, layers: [layer], preview: {}, ...more });

const runIdOf = (page) => /\/runs\/([\w-]+)/.exec(page.url())?.[1];
const picture = (page) => page.locator(".review-picture[data-pickable=true]");
const selection = (page) => page.getByRole("region", { name: "Selection" });
const edits = (page) => page.getByRole("region", { name: "Edits" });

async function onScreen(page, [x, y]) {
  const box = await picture(page).boundingBox();
  return [box.x + (x / WIDTH) * box.width, box.y + (y / HEIGHT) * box.height];
}

/** Where OpenUSD projects the nearest agent's chest. Its pixels count from the middle, upwards. */
function nearestIn({ layers: { fans } }) {
  const [id, { pixels }] = Object.entries(fans)
    .filter(([, agent]) => agent.pixels.flat().every((value, i) => Math.abs(value) < (i % 2 ? HEIGHT : WIDTH) / 2))
    .sort(([, a], [, b]) => b.position[2] - a.position[2])[0];
  const [[left, bottom], [right, top]] = pixels;
  return { id, point: [WIDTH / 2 + (left + right) / 2, HEIGHT / 2 - (0.3 * bottom + 0.7 * top)] };
}

describeWith(["chromium", "openusd"], "the review page", () => {
  const open = useBrowser();
  const home = scratchFolder();
  let url;
  let client;
  beforeAll(async () => {
    const file = profilesFile({ toy: toyRenderer("paint") });
    ({ url } = await startService(["serve", "--slots", "2"], { home, env: { CROWDFARM_RENDERERS: file } }));
    client = new Client({ url });
  });

  async function delivered(runId) {
    const out = scratchFolder();
    const { jobs } = await cliJson(["wait", runId, "--out", out], { home });
    const [scene] = (await readScene(out, 1)).moments;
    return { ...scene, out, ran: jobs.filter(({ cached }) => !cached).map(({ stage }) => stage) };
  }

  /** Does what makes a revision, and waits for the page to show that revision's own picture. */
  async function revise(page, revision, act) {
    await act();
    await page
      .getByRole("img", { name: `of revision ${revision}` })
      .and(picture(page))
      .waitFor();
    return delivered(runIdOf(page));
  }

  async function review(spec) {
    const run = await client.submit(spec);
    const page = await open(`${url}/ui/runs/${run.id}/review`);
    await picture(page).waitFor();
    return { page, run, scene: await delivered(run.id) };
  }

  it("submits a shot, deactivates a clicked agent, promotes by size and undoes, with no new simulation", async () => {
    const page = await open(`${url}/ui/submit`);
    await page.locator("input[type=file]:not([webkitdirectory])").setInputFiles(specFile(shotSpec("clicked")));
    await button(page, "Submit").click();
    await page.locator("header").getByText("succeeded").waitFor();
    await link(page, "Review").click();
    const first = await delivered(runIdOf(page));
    expect(first.ran).toContain("simulate");

    const { id, point } = nearestIn(first);
    await page.mouse.move(...(await onScreen(page, point)));
    const { prototype } = first.layers.fans[id];
    await eventually(() => page.locator(".review-tip").innerText()).toMatch(
      new RegExp(
        `fans\\s+#${id}\\s+Character\\s+person\\s+Clip\\s+idle\\s+LOD\\s+1\\s+Prototype\\s+${prototype.split("/").slice(-2).join("/")}$`,
      ),
    );
    await page.mouse.click(...(await onScreen(page, point)));
    const second = await revise(page, 2, () => button(selection(page), "Deactivate").click());
    expect(Object.keys(second.layers.fans)).toEqual(Object.keys(first.layers.fans).filter((other) => other !== id));
    expect(second.ran).not.toContain("simulate");

    const heights = Object.entries(second.layers.fans)
      .filter(([, { pixels }]) => Math.abs(pixels[0][0]) < WIDTH / 2)
      .map(([other, { pixels }]) => [other, pixels[1][1] - pixels[0][1]])
      .sort(([, a], [, b]) => b - a);
    // The widest gap among the tallest, since the page's heights are estimates.
    const gaps = heights.slice(1, 5).map(([, height], i) => heights[i][1] - height);
    const count = gaps.indexOf(Math.max(...gaps)) + 1;
    await page.getByLabel("Taller than").fill(String(Math.round((heights[count - 1][1] + heights[count][1]) / 2)));
    await page.keyboard.press("Enter");
    await selection(page).getByRole("status").getByText(`${count} agent`).waitFor();
    const third = await revise(page, 3, () => button(selection(page), "Promote").click());
    const tallest = heights.slice(0, count).map(([other]) => other);
    expect(Object.keys(third.promoted).sort()).toEqual(
      tallest.map((one) => `/World/Crowd/fans_promoted/agent_${one}`).sort(),
    );
    for (const one of tallest) expect(third.layers.fans).not.toHaveProperty(one);
    expect(third.ran).not.toContain("simulate");

    await page.keyboard.press("Escape");
    await page.keyboard.press("j");
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download its glTF").click()]);
    const file = path.join(third.out, "layers/fans/promoted", download.suggestedFilename());
    expect(readFileSync(await download.path())).toEqual(readFileSync(file));

    const fourth = await revise(page, 4, () => page.keyboard.press("Control+z"));
    expect(fourth).toMatchObject({ ran: [], layers: second.layers });
  });

  it("keeps an edit through a redistribution, and reports one whose agent has moved", async () => {
    const rig = (template) => tinyRig({ params: {}, needs: {} }, { layers: [layer], preview: {}, ...template });
    await client.rigs.publish(rig(), { bless: true });
    const { page, scene } = await review({
      show: "demo",
      shot: "rigged",
      frames: "1-3",
      camera,
      rig: { name: "plaza" },
    });
    const { id, point } = nearestIn(scene);
    await page.mouse.click(...(await onScreen(page, point)));
    await revise(page, 2, () => page.keyboard.press("Delete"));

    async function redistribute(template) {
      await client.rigs.publish(rig(template));
      await page.goto(`${url}/ui/rigs?name=plaza`);
      await button(page, "Redistribute").click();
      await button(page, "Dry run").click();
      await button(page, "Run 1 shot").click();
      await page.locator("header").getByText("succeeded", { exact: true }).first().waitFor();
      await page.getByRole("row", { name: /rigged/ }).click();
      await link(page, "Review").click();
      return delivered(runIdOf(page));
    }
    const finer = await redistribute({ optimize: { lod: false } });
    expect(Object.keys(finer.layers.fans)).toHaveLength(Object.keys(scene.layers.fans).length - 1);
    expect(finer.layers.fans).not.toHaveProperty(id);
    expect(finer.ran).toContain("lod");
    expect(finer.ran).not.toContain("simulate");
    await edits(page).locator("[data-state=applied]").waitFor();

    expect((await redistribute({ seed: 9 })).layers.fans).not.toHaveProperty(id);
    await edits(page)
      .getByText(new RegExp(`agent ${id} .* has moved`))
      .waitFor();
    await page.getByText("1 edit is stale").waitFor();
    await revise(page, 5, () => button(edits(page), "Keep it as it applies now").click());
    await edits(page).locator("[data-state=applied]").waitFor();
  });

  it("selects by box and lasso, colours the crowd, and moves a selection in every shot that shares it", async () => {
    await client.submit(
      shotSpec("cut <b>2</b>", { layers: [{ ...layer, seed: 4, time: { range: "1-9", offset: 5 } }] }),
    );
    const { page, run, scene } = await review(shotSpec("cut 1", { layers: [{ ...layer, seed: 4 }] }));
    const agents = await client.review.agents(run.id, 1);
    async function drag(...points) {
      await page.mouse.move(...(await onScreen(page, points[0])));
      await page.mouse.down();
      for (const point of points.slice(1)) await page.mouse.move(...(await onScreen(page, point)));
      await page.mouse.up();
    }
    const selected = () => selection(page).getByRole("status").innerText();
    await drag([1, 1], [WIDTH - 1, HEIGHT - 1]);
    await eventually(selected).toBe(`${agents.length} agents`);
    await page.keyboard.press("l");
    await page.keyboard.down("Alt");
    await drag([WIDTH / 2, 1], [WIDTH - 1, 1], [WIDTH - 1, HEIGHT - 1], [WIDTH / 2, HEIGHT - 1]);
    await page.keyboard.up("Alt");
    const right = await client.review.select(run.id, { frame: 1, box: [WIDTH / 2, 0, WIDTH, HEIGHT] });
    const left = agents.map(({ id }) => id).filter((id) => !right.layers[0].ids.includes(id));
    for (const id of left) expect(scene.layers.fans[id].pixels[0][0]).toBeLessThan(0);
    await eventually(selected).toBe(`${left.length} agents`);

    await page.getByLabel("Colour by").selectOption("physics");
    await page.getByRole("list", { name: "Legend" }).getByText("not simulated").waitFor();
    await page.getByLabel("Colour by").selectOption("layer");
    await page.mouse.move(0, 0);
    const { id, point } = nearestIn({
      layers: {
        fans: Object.fromEntries(Object.entries(scene.layers.fans).filter(([one]) => !left.includes(Number(one)))),
      },
    });
    const [x, y] = await onScreen(page, point);
    const [red, , blue] = await sharp(await page.screenshot({ clip: { x, y, width: 1, height: 1 } }))
      .raw()
      .toBuffer();
    expect(red - blue, `agent ${id} is vermilion`).toBeGreaterThan(50);

    await button(selection(page), "Move").click();
    await page.getByLabel("Y", { exact: true }).fill("2");
    const moved = await revise(page, 2, () => page.keyboard.press("Enter"));
    await button(edits(page), "Copy to shots").click();
    await page.getByRole("dialog").getByText("cut <b>2</b>").waitFor();
    await button(page, "Copy to 1 shot").click();
    await page.waitForURL(/batches/);
    const copied = await delivered((await client.shot("demo", "cut <b>2</b>")).latestRun.id);
    for (const { layers } of [moved, copied]) {
      const lifted = Object.entries(layers.fans).flatMap(([one, { position }]) =>
        position[1] === 2 ? Number(one) : [],
      );
      expect(lifted.sort()).toEqual(left.sort());
    }
  });

  it("gives the second of two people a conflict, and keeps their selection", async () => {
    const { page, run, scene } = await review(shotSpec("both"));
    const { id, point } = nearestIn(scene);
    await page.mouse.click(...(await onScreen(page, point)));
    const other = await cli(["edit", "scale", run.id, "--layer", "fans", "--ids", "0,1", "--by", "1.1"], { home });
    expect(other.status, other.stderr).toBe(0);
    await page.keyboard.press("p");
    await page.getByText("Somebody has changed the shot since this revision").waitFor();
    await revise(page, 2, () => button(page, "Open revision 2").click());
    expect(page.url(), "its simulation may be another, so the earlier picture must go").not.toContain("from=");
    await revise(page, 3, () => page.keyboard.press("p"));
    const { edits: kept } = await cliJson(["edit", "list", runIdOf(page)], { home });
    expect(kept).toMatchObject([
      { edit: { op: "scale", ids: [0, 1] } },
      { edit: { op: "promote", ids: [Number(id)] } },
    ]);
  });

  it("sends one removal for a double click", async () => {
    const run = await client.submit(shotSpec("twice", { edits: [{ layer: "fans", ids: [0], op: "deactivate" }] }));
    const page = await open(`${url}/ui/runs/${run.id}/review`);
    const held = [];
    await page.route("**/shots/twice/edits", (route) => held.push(route));
    await button(edits(page), "Remove this edit").dblclick({ delay: 50 });
    await eventually(() => held.length).toBeGreaterThan(0);
    await held[0].continue();
    await edits(page).getByText("None in this revision").waitFor();
    expect(held).toHaveLength(1);
  });

  it("flips through previews and renders, and picks from a frame that is only rendered", async () => {
    const { page, scene } = await review(
      shotSpec("flipped", { preview: { frames: "2-3" }, render: { renderer: "toy" } }),
    );
    await page.keyboard.press("ArrowRight");
    await page.getByRole("img", { name: "Frame 3" }).waitFor();
    await button(page, "Renders").click();
    await button(page, "Play").click();
    await page.getByRole("img", { name: "Frame 1" }).waitFor();
    await button(page, "Stop").click();
    await page.getByLabel("Frame", { exact: true }).fill("0");
    await page.reload();
    await page.getByRole("img", { name: "Frame 1" }).waitFor();
    const { id, point } = nearestIn(scene);
    await page.mouse.click(...(await onScreen(page, point)));
    await selection(page).getByText(`#${id}`).waitFor();
  });

  it("has commands that do the same", async () => {
    const run = await client.submit(shotSpec("typed"));
    const { id, point } = nearestIn(await delivered(run.id));
    const { agent } = await cliJson(["pick", run.id, "1", ...point.map(String)], { home });
    expect(agent).toMatchObject({ layer: "fans", id: Number(id) });
    expect((await cli(["pick", run.id, "1", ...point.map(String)], { home })).stdout).toMatch(/^gltf +none$/m);
    const at = ["--frame", "1", "--point", point.join(",")];
    expect((await cli(["select", run.id, ...at], { home })).stdout).toBe(`fans\t${id}\n`);
    await cliJson(["edit", "move", run.id, ...at, "--by", "-1,0,0"], { home });
    expect(await cli(["edit", "tint", run.id, ...at, "--color", "ff0000"], { home })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("is now at revision 2"),
    });
    const tinted = await cliJson(["edit", "tint", run.id, ...at, "--color", "ff0000", "--on-latest"], { home });
    expect((await delivered(tinted.id)).layers.fans[id].primvars.tint).toEqual([1, 0, 0]);
    const file = path.join(scratchFolder(), "ids.png");
    await cli(["picture", tinted.id, "1", "ids", "--out", file], { home });
    expect(await sharp(file).metadata()).toMatchObject({ width: WIDTH, height: HEIGHT });
    const removed = await cliJson(["edit", "remove", tinted.id, "0"], { home });
    expect((await cli(["edit", "list", removed.id], { home })).stdout).toMatch(
      /\n0 +tint +fans +\d+ +color #ff0000 +\w+\n$/,
    );
    expect((await cli(["edit", "deactivate", run.id], { home })).stderr).toContain("Say which agents");
    await client.submit(shotSpec("typed", { seed: 8 }));
    expect(await cli(["edit", "deactivate", run.id, ...at, "--on-latest"], { home })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('another simulation of "fans"'),
    });
    const beside = await client.rerun(run.id, ["preview"]);
    expect((await cli(["edit", "undo", beside.id], { home })).stderr).toContain("Edit the latest run");
  });
});

describeWith(["chromium", "postgres", "redis", "s3"], "a read-only token", () => {
  const open = useBrowser();
  const directory = scratchFolder();
  let farm;
  beforeAll(async () => {
    farm = await startFarm({ directory, workers: 1 });
  });
  afterAll(() => farm?.stop());

  it("may look and select, sees no control, and is refused by the API", async () => {
    const admin = new Client(farm);
    const { token } = await admin.createToken({ name: "producer", role: "read" });
    const edit = { layer: "fans", ids: [0], op: "promote" };
    const run = await admin.waitForRun((await admin.submit(shotSpec("seen", { edits: [edit] }))).id);
    const page = await open(`${farm.url}/ui/runs/${run.id}/review`, { token });
    await picture(page).waitFor();
    await edits(page)
      .getByRole("button", { name: /^Promote/ })
      .click();
    await selection(page).getByText("1 agent", { exact: true }).waitFor();
    const controls = /^(Deactivate|Promote|Move|Tint|Undo|Copy to shots|Remove this edit)$/;
    expect(await page.getByRole("button", { name: controls }).count()).toBe(0);

    const { review } = new Client({ url: farm.url, token });
    expect((await review.select(run.id, { layer: "fans" })).count).toBeGreaterThan(0);
    const options = { basedOn: 1 };
    for (const attempt of [
      () => review.edit("demo", "seen", { add: [edit] }, options),
      () => review.undo("demo", "seen", {}, options),
      () => review.copyEdits("demo", "seen", {}, options),
    ]) {
      await expect(attempt()).rejects.toMatchObject({ problem: { status: 403 } });
    }
  });
});
