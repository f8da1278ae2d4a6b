// How long the farm profile takes to accept a redistribution of 104 shots, and how polls fare meanwhile:
// npm run build && npx tsx tests/service/redistribute-benchmark.ts
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startFarm } from "../../scripts/servers/farm.ts";

const SHOTS = 104;
const POLLERS = 10;
const POLL_MS = [1000, 100];
const TAKES = 7;

const directory = mkdtempSync(path.join(os.tmpdir(), "crowdfarm-benchmark-"));
chmodSync(directory, 0o755);
const farm = await startFarm({ directory });

async function call(route, body) {
  const request = {
    headers: { authorization: `Bearer ${farm.token}` },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  };
  const response = await fetch(`${farm.url}/v1${route}`, request);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { result, ms: Math.round(performance.now() - start) };
}

/** Each version has another seed, so all but its `prepare` jobs are new. */
function rig(seed) {
  const layer = (name, count) => ({ name, solver: "stand", characters: ["person"], count, area: { size: [40, 40] } });
  const template = {
    seed,
    characters: { person: { asset: "builtin:human" } },
    layers: [layer("fans", 500), layer("guards", 20)],
  };
  return { name: "bench", template };
}

function shot(n) {
  const camera = { resolution: [640, 360], keys: [{ frame: 1, position: [n / 4, 3, 30], lookAt: [0, 1, 0] }] };
  return {
    show: "bench",
    shot: `shot${n}`,
    frames: "1-48",
    camera,
    set: [{ name: "ground", box: [50, 0.1, 50] }],
    rig: { name: "bench" },
  };
}

/** Times a redistribution while the runs that it supersedes are polled. */
async function redistribute(seed, live, everyMs) {
  const { version } = await call("/rigs", rig(seed));
  const dryRun = await timed(() => call("/rigs/bench/redistribute?dryRun=true", { version }));
  const polls = [];
  let isOn = true;
  const polling = Array.from({ length: POLLERS }, async (_, n) => {
    for (await sleep((n * everyMs) / POLLERS); isOn; await sleep(everyMs))
      polls.push((await timed(() => call(`/runs/${live[n].id}`))).ms);
  });
  const { result, ms } = await timed(() => call("/rigs/bench/redistribute", { version }));
  isOn = false;
  await Promise.all(polling);
  return { batch: result, dryRun: dryRun.ms, accept: ms, polls };
}

function spread(figures) {
  const sorted = figures.toSorted((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms, of ${sorted.length}`;
}

try {
  await call("/rigs?bless=true", rig(0));
  let batch = await call("/batches", { shots: Array.from({ length: SHOTS }, (_, n) => shot(n)) });
  while ((await call(`/runs/${batch.runs[0].id}`)).progress.done < 3) await sleep(200);

  let seed = 0;
  for (const everyMs of POLL_MS) {
    const takes = [];
    while (takes.length < TAKES) {
      takes.push(await redistribute(++seed, batch.runs, everyMs));
      ({ batch } = takes.at(-1));
    }
    console.log(
      `${batch.runs.length} runs of ${batch.progress.total} jobs, ${POLLERS} clients polling every ${everyMs} ms`,
    );
    for (const what of ["dryRun", "accept", "polls"])
      console.log(`  ${what}: ${spread(takes.flatMap((take) => take[what]))}`);
  }
} finally {
  await farm.stop();
  rmSync(directory, { recursive: true, force: true });
}
