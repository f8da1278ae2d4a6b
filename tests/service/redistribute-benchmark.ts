// How long the farm profile takes to accept a redistribution of 104 shots, and how polls fare meanwhile:
// npm run build && npx tsx tests/service/redistribute-benchmark.ts
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startFarm } from "../../scripts/servers/farm.ts";

const SHOTS = 104;
const POLLERS = 10;
const POLL_MS = 100;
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

try {
  await call("/rigs?bless=true", rig(0));
  const { runs } = await call("/batches", { shots: Array.from({ length: SHOTS }, (_, n) => shot(n)) });
  while ((await call(`/runs/${runs[0].id}`)).progress.done < 3) await sleep(200);

  const takes = [];
  const polls = [];
  for (let take = 1; take <= TAKES; take++) {
    const { version } = await call("/rigs", rig(take));
    const dryRun = await timed(() => call("/rigs/bench/redistribute?dryRun=true", { version }));
    let isOn = true;
    const polling = Array.from({ length: POLLERS }, async (_, n) => {
      for (await sleep((n * POLL_MS) / POLLERS); isOn; await sleep(POLL_MS))
        polls.push((await timed(() => call(`/runs/${runs[n].id}`))).ms);
    });
    const { result, ms } = await timed(() => call("/rigs/bench/redistribute", { version }));
    isOn = false;
    await Promise.all(polling);
    takes.push({ runs: result.runs.length, jobs: result.progress.total, dryRunMs: dryRun.ms, acceptMs: ms });
  }
  console.table(takes);
  polls.sort((a, b) => a - b);
  console.log(`${polls.length} polls meanwhile: median ${polls[polls.length >> 1]} ms, worst ${polls.at(-1)} ms`);
} finally {
  await farm.stop();
  rmSync(directory, { recursive: true, force: true });
}
