// How the dashboard's table fares with 5,000 shots, on the farm profile:
// npm run build && npx tsx tests/overnight/dashboard-benchmark.ts
// With CROWDFARM_URL and CROWDFARM_TOKEN it uses that farm, and adds the show "bench" unless that is there.
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { Client } from "@crowdfarm/client";
import { startFarm } from "../../scripts/servers/farm.ts";
import { launchChromium } from "./testing/chromium.ts";
import { shot } from "./testing/shots.ts";

const SHOTS = 5000;
const BATCH = 500;
const LIVE_SHOTS = 200;
const TAKES = 7;
const SCROLL = { frames: 300, pixels: 60 };
const SEARCH = "sq04 _00";

/** They differ only in name, so one set of jobs serves them all but for their manifests. */
function shots(first, count, changes = {}) {
  return Array.from({ length: count }, (_, n) => {
    const sequence = `sq${String(Math.floor((first + n) / 100)).padStart(3, "0")}`;
    return shot(`${sequence}_${String(((first + n) % 100) * 10).padStart(4, "0")}`, {
      show: "bench",
      sequence,
      ...changes,
    });
  });
}

function report(what, figures) {
  const sorted = figures.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))].toFixed(0);
  console.log(`${what}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms, of ${sorted.length}`);
}

async function takes(work) {
  const figures = [];
  while (figures.length < TAKES) {
    const start = performance.now();
    await work();
    figures.push(performance.now() - start);
  }
  return figures;
}

/** The time from each frame to the next. */
function scroll(page) {
  return page.locator(".data-table").evaluate(async (table, { frames, pixels }) => {
    table.scrollTop = 0;
    const times = [];
    while (times.length <= frames) {
      times.push(await new Promise(requestAnimationFrame));
      table.scrollTop += pixels;
    }
    return times.slice(1).map((time, index) => time - times[index]);
  }, SCROLL);
}

/** The time from each event of a kind until the frame that follows it has been drawn. */
async function responses(page, type, act) {
  const heard = await page.evaluateHandle((type) => {
    const times = [];
    const leave = new AbortController();
    addEventListener(
      type,
      ({ timeStamp }) => requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp))),
      { capture: true, signal: leave.signal },
    );
    return { times, leave };
  }, type);
  await takes(act);
  return heard.evaluate(({ times, leave }) => leave.abort() ?? times);
}

async function interact(page, when) {
  report(`A frame of scrolling, ${when}`, await scroll(page));
  const search = page.getByLabel("Search shots");
  const type = async () => {
    await search.pressSequentially(SEARCH, { delay: 120 });
    await search.clear();
  };
  report(`A key in the search, ${when}`, await responses(page, "input", type));
  const sort = async () => {
    for (const name of ["Updated", "Shot"]) await page.getByRole("button", { name, exact: true }).click({ delay: 120 });
  };
  report(`A sort, ${when}`, await responses(page, "click", sort));
}

async function measure({ url, token }) {
  const client = new Client({ url, token });
  const stored = (await client.shows()).find(({ show }) => show === "bench")?.shots ?? 0;
  for (let first = stored; first < SHOTS; first += BATCH) {
    await client.waitForBatch((await client.submitBatch(shots(first, BATCH))).id);
  }
  report(`Listing ${SHOTS} shots over REST`, await takes(() => client.shots("bench")));

  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(url);
    await page.getByLabel("Token").fill(token);
    await page.keyboard.press("Enter");
    await page.getByLabel("Search shots").waitFor();
    const load = async () => {
      await page.goto(`${url}/?show=bench`);
      await page
        .locator(`[aria-rowcount="${SHOTS + 1}"] tbody tr`)
        .first()
        .waitFor();
    };
    report("From opening the page to its rows", await takes(load));
    await interact(page, "farm idle");

    const batch = await client.submitBatch(
      shots(0, LIVE_SHOTS).map((spec, n) => ({ ...spec, seed: (Date.now() % 1e9) + n })),
    );
    await interact(page, `${LIVE_SHOTS} runs live`);
    await client.controlBatch(batch.id, "cancel");
  } finally {
    await browser.close();
  }
}

const { CROWDFARM_URL: url, CROWDFARM_TOKEN: token } = process.env;
if (url) {
  await measure({ url, token });
} else {
  const directory = mkdtempSync(path.join(os.tmpdir(), "crowdfarm-benchmark-"));
  chmodSync(directory, 0o755);
  const farm = await startFarm({ directory });
  try {
    await measure(farm);
  } finally {
    await farm.stop();
    rmSync(directory, { recursive: true, force: true });
  }
}
