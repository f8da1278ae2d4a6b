import path from "node:path";
import { Client } from "@crowdfarm/client";
import { sha256 } from "@crowdfarm/common";
import { toYaml } from "@crowdfarm/spec";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { scratchFolder, startService } from "../support/cli.ts";
import { describeWith } from "../support/needs.ts";
import {
  FANS,
  riggedShot,
  tinyCatalog,
  tinyRig,
  tinyShot,
  triangleGltf,
  walkers,
  writeFiles,
} from "../support/shots.ts";
import { button, downloaded, drop, eventually, link, signIn, useBrowser } from "./testing/browser.ts";
import { startProxy } from "./testing/proxy.ts";
import { startServers } from "./testing/servers.ts";
import { openFarm } from "./testing/test-farm.ts";
import { NEEDS } from "./testing/use-servers.ts";

const sees = (within, text) => within.getByText(text).first().waitFor();
const reaches = (page, state) => eventually(() => page.locator(".page-header .state-badge").innerText()).toBe(state);
const rows = (page) => page.getByRole("grid").locator("tbody tr");
const shotNames = (page) => eventually(() => rows(page).locator("strong").allInnerTexts());
const editor = (page) => page.getByRole("textbox", { name: "Spec" });
const showsPicture = (image) => eventually(() => image.evaluate(({ naturalWidth }) => naturalWidth)).toBeGreaterThan(0);

async function writeSpec(page, spec) {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await page.keyboard.insertText(toYaml(spec));
}

async function confirm(within, page, control, answer) {
  await button(within, control).click();
  await button(page.getByRole("dialog"), answer).click();
}

describeWith(["chromium"], "the dashboard, on the local profile", () => {
  const open = useBrowser();
  let url;
  let client;
  let worker;
  const finished = async (spec) => client.waitForRun((await client.submit(spec)).id);

  /** Keeps runs queued until the test lets them go, or ends. */
  async function holdWorker() {
    await client.drain(worker);
    onTestFinished(() => client.undrain(worker));
    return () => client.undrain(worker);
  }

  beforeAll(async () => {
    ({ url } = await startService(["serve"]));
    client = new Client({ url });
    await finished(tinyShot());
    [{ name: worker }] = await client.workers();
  });

  it("goes from the catalogs to a fault, and on to its tile on the clip's sheet", async () => {
    const page = await open(`${url}/ui/catalogs`);
    await sees(page, "No catalogs yet");
    await client.catalogs.submit(tinyCatalog({ clips: { stroll: "walk", skate: { name: "walk", speed: 4 } } }));
    await page.reload();
    await rows(page).click();
    await sees(page, "1 character by 2 clips, 100% covered");
    await link(page, "Faults").click();
    await page.getByLabel("List", { exact: true }).selectOption("Foot slide");
    await eventually(() => rows(page).allInnerTexts()).toEqual([expect.stringContaining("skate")]);
    await rows(page).click();
    await showsPicture(page.getByRole("img", { name: "skate" }));
    expect(await button(page, "person").getAttribute("aria-pressed")).toBe("true");
    await link(page, "Shots").click();
    await shotNames(page).toEqual(["tiny"]);
  });

  it("takes a dropped folder, points at its faults, and follows the run to its files", async () => {
    const sail = triangleGltf("data/sail.bin");
    const spec = tinyShot({ shot: "dropped", set: [{ name: "sail", asset: "./props/sail.gltf" }] });
    const wrong = toYaml({ ...spec, layers: [{ ...FANS, count: -1 }] });
    const folder = writeFiles(scratchFolder(), {
      "work/shot.yaml": wrong,
      "work/props/sail.gltf": sail.gltf,
      "sail.bin": sail.bin,
    });
    const lineOf = (text) => wrong.split("\n").findIndex((line) => line.includes(text)) + 1;

    const page = await open(`${url}/ui/submit`);
    await editor(page).waitFor();
    await drop(page, [path.join(folder, "work")]);
    await button(page, "Check").click();
    const faults = page.getByRole("region", { name: "Faults" }).getByRole("button");
    await eventually(() => faults.allTextContents()).toEqual([
      `layers[0].countline ${lineOf("count:")}must be at least 0, not -1`,
      expect.stringMatching(`^set\\[0\\].assetline ${lineOf("sail.gltf")}.*"data/sail.bin", which is missing`),
    ]);

    // Choosing a fault selects its field, so typing replaces that.
    await faults.first().click();
    await page.keyboard.press("Delete");
    await page.keyboard.type("count: 5");
    const [picker] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Add files").click()]);
    await picker.setFiles(path.join(folder, "sail.bin"));
    await sees(page, "3 files");
    await page.keyboard.press("ControlOrMeta+Enter");
    await sees(page, "As revision 1 of dropped");
    await expect(client.shot("demo", "dropped")).rejects.toThrow("has no shot");

    const release = await holdWorker();
    await button(page, "Submit").click();
    await reaches(page, "queued");
    await button(page, "prepare/character/person: cached").waitFor();
    await button(page, "simulate/fans: ready").click();
    await sees(page, "every worker that can run it is drained");
    await sees(page, "Nothing has been logged");
    await release();
    await sees(page.getByRole("log"), "5 agents");
    await sees(page, "Attempt 1");
    await button(page, "render-manifest: succeeded").waitFor();
    await reaches(page, "succeeded");

    const { spec: sent, run } = await client.revision("demo", "dropped", 1);
    const { files } = await client.assetFiles(sent.set[0].asset);
    expect(files).toContainEqual({ path: "data/sail.bin", sha256: sha256(sail.bin) });

    await link(page, "Timeline").click();
    const ran = (await client.jobs(run.id)).filter(({ cached }) => !cached);
    await eventually(() => page.getByRole("region", { name: worker }).getByRole("button").count()).toBe(ran.length);

    await link(page, "Results").click();
    const manifest = JSON.parse(Buffer.from(await client.manifest(run.id)).toString());
    const { inCamera, delivered, prototypes } = manifest.stats;
    const funnel = page.getByRole("region", { name: "Funnel" }).locator("strong");
    await eventually(() => funnel.allInnerTexts()).toEqual([5, inCamera, delivered, prototypes].map(String));
    const scene = await downloaded(page, () => page.getByText("scene.usda").click());
    expect(manifest.files).toContainEqual({ path: scene.name, sha256: sha256(scene.bytes), bytes: scene.bytes.length });
    const zip = await downloaded(page, () => button(page, "Download all").click());
    expect([zip.name, zip.bytes.includes(scene.bytes)]).toEqual(["dropped_r1.zip", true]);
  });

  it("controls a run, and unfolds its fan-outs", async () => {
    const release = await holdWorker();
    const { id } = await client.submit(tinyShot({ shot: "controlled", frames: "1-6", preview: { frames: "1-6" } }));
    const page = await open(`${url}/ui/runs/${id}`);
    await button(page, "Unfold 6 preview jobs").click();
    await button(page, "preview/6: waiting").waitFor();

    await button(page, "Pause").click();
    await reaches(page, "paused");
    await button(page, "Priority").click();
    await page.getByRole("spinbutton").fill("80");
    await page.keyboard.press("Enter");
    await button(page, "Resume").click();
    await reaches(page, "queued");
    await confirm(page, page, "Cancel", "Cancel the run");
    await reaches(page, "cancelled");
    await button(page, "Retry").click();
    await release();
    await button(page, "Approve").click();
    await sees(page, "approved");
    expect(await client.run(id)).toMatchObject({ state: "succeeded", priority: 80, approved: true });
  });

  it("keeps the table's search, filters and sort in the URL, and works by keyboard", async () => {
    await holdWorker();
    const submit = (shot, sequence) => client.submit(tinyShot({ show: "table", shot, sequence }));
    const [, a10, b1] = await Promise.all([submit("a2", "sq1"), submit("a10", "sq1"), submit("b1", "sq2")]);
    const page = await open(url);
    await page.getByRole("navigation", { name: "Shows" }).getByText("table").click();
    await shotNames(page).toEqual(["a2", "a10", "b1"]);

    await page.getByLabel("State").selectOption("queued");
    await client.control(b1.id, "pause");
    await shotNames(page).toEqual(["a2", "a10"]);
    await submit("c1", "sq2");
    await shotNames(page).toEqual(["a2", "a10", "c1"]);
    await button(page, "Shot").click();
    await page.keyboard.press("/");
    await page.keyboard.type("SQ1");
    await shotNames(page).toEqual(["a10", "a2"]);
    expect(new URL(page.url()).search).toBe("?show=table&state=queued&sort=-shot&q=SQ1");

    await page.reload();
    await shotNames(page).toEqual(["a10", "a2"]);
    await page.keyboard.press("Shift+?");
    await sees(page.getByRole("dialog"), "Next row");
    await page.keyboard.press("Escape");
    for (const key of ["j", "ArrowDown", "k", "Enter"]) await page.keyboard.press(key);
    await page.waitForURL(`${url}/ui/runs/${a10.id}`);
  });

  it("redistributes a rig after a dry run, and wipes between before and after", async () => {
    await client.rigs.publish(tinyRig(), { bless: true });
    await client.rigs.publish(tinyRig({ params: { count: { type: "integer", default: 14 } } }));
    await Promise.all(["r1", "r2", "other"].map((shot) => finished(riggedShot({ show: "rigged", shot }))));

    const page = await open(`${url}/ui/rigs`);
    await sees(page.getByRole("list", { name: "Changes" }), "6 → 14");
    await confirm(page, page, "Bless", "Bless it");
    await sees(page, "v2 blessed");
    await confirm(page, page, "Redistribute", "Dry run");
    await sees(page, "3 shots would run");
    // What was shown no longer holds, so it cannot be confirmed.
    await page.getByLabel("Shots, such as").fill("r*");
    await button(page, "Run 3 shots").waitFor({ state: "detached" });
    await page.keyboard.press("Enter");
    await sees(page.getByRole("dialog"), "layers.fans.count");
    expect((await client.batches()).items).toEqual([]);

    const release = await holdWorker();
    await button(page, "Run 2 shots").click();
    await confirm(page, page, "Cancel", "Cancel the batch");
    await reaches(page, "cancelled");
    await button(page, "Retry").click();
    await release();
    await reaches(page, "succeeded");
    await shotNames(page).toEqual(["r1", "r2"]);

    await link(page, "Before and after").click();
    for (const side of ["Before · r1", "After · r2"]) await showsPicture(page.getByAltText(side));
    const wipe = page.locator(".wipe");
    const slider = page.getByRole("slider", { name: "Wipe" });
    const { x, y, width, height } = await wipe.boundingBox();
    const leftHalf = async () =>
      sha256(await page.screenshot({ clip: { x: x + width * 0.3, y, width: width * 0.15, height } }));
    const before = await leftHalf();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 5, y + height / 2);
    await page.mouse.up();
    await eventually(() => slider.inputValue()).toBe("20");
    expect(await leftHalf()).not.toBe(before);
    for (let presses = 0; presses < 6; presses++) await page.keyboard.press("ArrowRight");
    await eventually(leftHalf).toBe(before);
  });

  it("drains a worker and undrains it", async () => {
    const page = await open(`${url}/ui/workers`);
    const card = page.getByRole("region", { name: worker });
    await button(card, "Drain").click();
    await page.keyboard.type("New disks");
    await page.keyboard.press("Enter");
    await button(card, "Undrain").waitFor();
    expect(await client.workers()).toMatchObject([{ state: "drained", reason: expect.stringContaining("New disks") }]);
    await button(card, "Undrain").click();
    await sees(card, "active");
  });

  it("shows hostile names, errors and logs as text, and keeps them whole in its URLs", async () => {
    const markup = "<img src=x onerror=alert(1)>";
    const [show, shot, layer] = [`a/b %2F 100% #1 &x=+ ${markup}`, `../?%23 ${markup}`, `fans ${markup}`];
    // A column of text that changes is named in a warning.
    const table = Buffer.from(`id,frame,x,y,z,${markup}\n7,1,0,0,3,red\n7,3,0.1,0,3,blue\n`);
    const asset = await client.uploadAsset({ main: "walk.csv", files: new Map([["walk.csv", table]]) }, show);
    const warned = await finished(tinyShot({ show, shot, layers: [walkers(asset.id)] }));
    // Too many for the area, which only the simulation finds.
    const { failure } = await finished(tinyShot({ show, shot, layers: [{ ...FANS, name: layer, count: 5000 }] }));

    const page = await open(url);
    await page.getByRole("navigation", { name: "Shows" }).getByText(show).click();
    await page.reload();
    await shotNames(page).toEqual([shot]);
    await rows(page).click();
    await page.getByRole("heading", { name: shot }).waitFor();
    await page.getByRole("alert").getByRole("link", { name: failure.job }).click();
    await page.reload();
    const job = page.getByRole("complementary", { name: "Job" });
    await job.getByRole("heading", { name: `simulate/${layer}` }).waitFor();
    await sees(job.getByRole("alert"), failure.error);
    await page.goto(`${url}/ui/runs/${warned.id}/jobs`);
    await page.getByText("simulate/walkers").click();
    await sees(job.getByRole("log"), markup);
    expect(await page.locator("main img").count()).toBe(0);
    await link(page, show).click();
    await shotNames(page).toEqual([shot]);
  });

  it("gives the second of two editors a conflict, and loses neither's text", async () => {
    const { id } = await finished(tinyShot({ shot: "shared" }));
    const pages = await Promise.all([1, 2].map(() => open(`${url}/ui/runs/${id}`)));
    for (const [index, page] of pages.entries()) {
      await link(page, "Edit spec").click();
      await sees(editor(page), "shot: shared");
      await writeSpec(page, tinyShot({ shot: "shared", meta: { editor: `number ${index + 1}` } }));
    }
    const [first, second] = pages;
    await button(first, "Submit").click();
    await reaches(first, "succeeded");
    await button(second, "Submit").click();
    await sees(second.getByRole("region", { name: "Conflict" }), "number 1");
    expect(await client.shot("demo", "shared")).toMatchObject({ revision: 2, meta: { editor: "number 1" } });

    await second.reload();
    await sees(editor(second), "number 2");
    await button(second, "Submit").click();
    await button(second, "Submit mine over revision 2").click();
    await link(second, "Revisions").click();
    await shotNames(second).toEqual(["r3", "r2", "r1"]);
    await sees(second, '"number 1" → "number 2"');
  });

  it("says when the service is away, and catches up by itself", async () => {
    const network = await startProxy(Number(new URL(url).port));
    onTestFinished(network.close);
    await finished(tinyShot({ show: "outage", shot: "earlier" }));
    const page = await open(`${network.url}/?show=outage`);
    await shotNames(page).toEqual(["earlier"]);

    network.cut();
    await sees(page, "The service does not answer");
    await finished(tinyShot({ show: "outage", shot: "meanwhile" }));
    await shotNames(page).toEqual(["earlier"]);
    network.mend();
    await shotNames(page).toEqual(["earlier", "meanwhile"]);
    expect(await page.getByText("The service does not answer").count()).toBe(0);
    await showsPicture(rows(page).last().locator("img"));
  });

  it("says what is not there, and is served under a policy that allows only its own origin", async () => {
    await sees(await open(`${url}/ui/runs/none`), 'There is no run "none"');
    const policy = (await fetch(url)).headers.get("content-security-policy");
    expect(new Set(policy.split("; ").flatMap((rule) => rule.split(" ").slice(1)))).toEqual(
      new Set(["'none'", "'self'", "blob:", "data:"]),
    );
    expect((await fetch(`${url}/ui/assets/none.js`)).status).toBe(404);
  });
});

describeWith(["chromium", ...NEEDS], "the dashboard, on the farm profile", () => {
  const open = useBrowser();
  let servers;
  let farm;
  let run;
  const tokenFor = (role, shows) => farm.post("/tokens", { name: "ana", role, shows });

  beforeAll(async () => {
    servers = await startServers();
    farm = await openFarm(servers);
    await farm.startWorker("w1");
    await farm.post("/rigs", tinyRig());
    run = await farm.ended(await farm.submit(tinyShot()));
  });
  afterAll(async () => {
    await farm?.close();
    await servers?.stop();
  });

  it("asks for a token, fetches pictures and files with it, and asks again once it is revoked", async () => {
    const { id, token } = await tokenFor("read");
    const page = await open(`${farm.url}/ui/runs/${run.id}/results`);
    await signIn(page, "wrong");
    await sees(page, "The token is wrong or revoked");
    await signIn(page, token);
    const { bytes } = await downloaded(page, () => page.getByText("crowd.usda").click());
    expect(sha256(bytes)).toBe((await farm.files(run))["crowd.usda"]);

    await page.goto(farm.url);
    await showsPicture(rows(page).locator("img"));
    await farm.post(`/tokens/${id}/revoke`);
    await sees(page, "no longer accepted");
    await signIn(page, farm.env.CROWDFARM_ADMIN_TOKEN);
    await button(page, "Sign out").click();
    await page.reload();
    await page.getByLabel("Token").waitFor();
  });

  it.each([
    ["read", undefined, []],
    ["admin", ["demo"], ["Submit", "Approve", "Edit spec", "Redistribute", "Publish"]],
    ["admin", undefined, ["Submit", "Approve", "Edit spec", "Bless", "Redistribute", "Publish", "Drain"]],
  ])("shows the role %s, for the shows %s, only its own controls", async (role, shows, controls) => {
    const page = await open(`${farm.url}/ui/runs/${run.id}/results`, await tokenFor(role, shows));
    const seen = new Set();
    for (const [section, sign] of [
      [undefined, "Download all"],
      ["Rigs", "plaza@1"],
      ["Characters", "New character"],
      ["Workers", "w1"],
    ]) {
      if (section) await link(page, section).click();
      await sees(page, sign);
      for (const label of await page.locator("button, .button, .top-bar nav a").allInnerTexts()) seen.add(label.trim());
    }
    const forAll = [
      "",
      "Shots",
      "Rigs",
      "Batches",
      "Workers",
      "Download all",
      "Characters",
      "Catalogs",
      "Random",
      "Open",
      "Recipe",
      "glTF",
    ];
    expect([...seen].filter((label) => !forAll.includes(label))).toEqual(controls);
  });
});
