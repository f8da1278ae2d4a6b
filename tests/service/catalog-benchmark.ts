// A catalog of many characters by many clips, and then the same with one character more:
// npm run build && npx tsx tests/service/catalog-benchmark.ts BVH_FOLDER [CHARACTERS] [CLIPS] [HOME]
// A home that is named is kept, to look at in the dashboard.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { Client } from "@crowdfarm/client";
import { groupBy } from "@crowdfarm/common";
import { BUILT_CLI } from "../../scripts/servers/services.ts";

const CUT_SECONDS = 1;
const SHEETS = { tileHeight: 48, frames: 6 };

const [folder, characters = 700, clipCount = 200, kept] = process.argv.slice(2);
const home = kept ?? mkdtempSync(path.join(os.tmpdir(), "crowdfarm-benchmark-"));
const service = spawn(process.execPath, [BUILT_CLI, "serve", "--port", "0", "--slots", "2"], {
  env: { ...process.env, CROWDFARM_HOME: home },
  stdio: ["ignore", "ignore", "pipe"],
});
const url = await new Promise((resolve) =>
  service.stderr.on("data", (text) => {
    const [, address] = /Listening on (http:[\w/.:]+)/.exec(text) ?? [];
    if (address) resolve(address);
  }),
);
const client = new Client({ url });

/** Cuts spread evenly through the takes, each also mirrored. */
async function cutClips() {
  const takes = [];
  for (const main of readdirSync(folder).filter((name) => name.endsWith(".bvh"))) {
    const files = new Map([[main, readFileSync(path.join(folder, main))]]);
    const { id, summary } = await client.uploadAsset({ main, files }, "bench");
    takes.push({ name: path.parse(main).name, asset: id, room: summary.clips[0].duration - CUT_SECONDS });
  }
  const room = takes.reduce((sum, take) => sum + take.room, 0);
  const clips = {};
  for (let cut = 0; cut < clipCount / 2; cut++) {
    let start = (room * (cut + 0.5)) / (clipCount / 2);
    let take = 0;
    while (start > takes[take].room) start -= takes[take++].room;
    const { name, asset } = takes[take];
    const trim = [start, start + CUT_SECONDS].map((seconds) => Number(seconds.toFixed(2)));
    clips[`${name}_${cut}`] = { asset, trim };
    clips[`${name}_${cut}_mirrored`] = { asset, trim, mirror: true };
  }
  return clips;
}

async function build(count, clips) {
  const start = performance.now();
  const cast = { local: { asset: "builtin:human", cast: { count } } };
  const { id } = await client.catalogs.submit({
    show: "bench",
    catalog: "town",
    characters: cast,
    clips,
    sheets: SHEETS,
  });
  const submitted = performance.now();
  console.log(`${count} characters by ${clipCount} clips: ${url}/ui/runs/${id}`);
  const run = await client.waitForRun(id);
  if (run.failure) throw new Error(`${run.failure.job}: ${run.failure.error}`);
  const seconds = { submit: (submitted - start) / 1000, all: (performance.now() - start) / 1000 };
  const stages = groupBy(await client.attempts(id), ({ job }) => job.stage);
  console.table(
    [...stages].map(([stage, attempts]) => ({
      stage,
      jobs: attempts.length,
      cpuSeconds: attempts.reduce((sum, { cpuMs }) => sum + cpuMs, 0) / 1000,
      peakMb: Math.max(...attempts.map(({ peakMemoryMb }) => peakMemoryMb)),
    })),
  );
  const { stats, files } = JSON.parse(new TextDecoder().decode(await client.manifest(id)));
  const fileBytes = files.reduce((sum, { bytes }) => sum + bytes, 0);
  const blobs = readdirSync(path.join(home, "blobs"), { recursive: true });
  const storedBytes = blobs.reduce((sum, name) => sum + statSync(path.join(home, "blobs", name)).size, 0);
  console.log({ seconds, ...stats, files: files.length, fileBytes, storedBytes });
}

try {
  console.log(`On ${os.availableParallelism()} cores of ${os.cpus()[0].model}`);
  const clips = await cutClips();
  await build(Number(characters), clips);
  await build(Number(characters) + 1, clips);
} finally {
  service.kill();
  await once(service, "exit");
  if (!kept) rmSync(home, { recursive: true, force: true });
}
