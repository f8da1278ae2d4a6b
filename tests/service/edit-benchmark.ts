// How long after an edit a shot's picture is back in the dashboard, and its files are:
// npm run build && npx tsx tests/service/edit-benchmark.ts SPEC
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { Client } from "@crowdfarm/client";
import { BUILT_CLI } from "../../scripts/servers/services.ts";
import { launchChromium } from "../overnight/testing/chromium.ts";

const TAKES = 5;

const home = mkdtempSync(path.join(os.tmpdir(), "crowdfarm-benchmark-"));
const env = { ...process.env, CROWDFARM_HOME: home };
const service = spawn(process.execPath, [BUILT_CLI, "serve", "--port", "0"], {
  env,
  stdio: ["ignore", "ignore", "pipe"],
});
const url = await new Promise((resolve) =>
  service.stderr.on("data", (text) => {
    const [, address] = /Listening on (http:[\w/.:]+)/.exec(text) ?? [];
    if (address) resolve(address);
  }),
);
const browser = await launchChromium();
try {
  const client = new Client({ url });
  const submitted = execFileSync(process.execPath, [BUILT_CLI, "submit", process.argv[2]], { env, encoding: "utf8" });
  let run = await client.waitForRun(submitted.trim());
  const page = await browser.newPage();
  await page.goto(`${url}/ui/runs/${run.id}/review`);
  const takes = [];
  for (let take = 0; take < TAKES; take++) {
    await page.locator("[data-pickable=true]").waitFor();
    for (const key of ["Escape", "j", "x"]) await page.keyboard.press(key);
    const start = performance.now();
    const seconds = () => Number(((performance.now() - start) / 1000).toFixed(1));
    await page.keyboard.press("Delete");
    await page.getByRole("img", { name: `of revision ${run.revision + 1}` }).waitFor({ timeout: 0 });
    const picture = seconds();
    const { id } = (await client.shot(run.show, run.shot)).latestRun;
    while ((await client.review.frames(id)).frames.some(({ preview }) => !preview)) await page.waitForTimeout(100);
    const allPreviews = seconds();
    run = await client.waitForRun(id);
    takes.push({ picture, allPreviews, files: seconds(), state: run.state });
  }
  console.log(`Seconds after a deactivation, on ${os.availableParallelism()} cores of ${os.cpus()[0].model}`);
  console.table(takes);
} finally {
  await browser.close();
  service.kill();
  await once(service, "exit");
  rmSync(home, { recursive: true, force: true });
}
