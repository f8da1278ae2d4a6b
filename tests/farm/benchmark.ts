// Measures the farm's own overhead with jobs that do next to nothing: npx tsx tests/farm/benchmark.ts [local|farm]
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { openDatabase } from "@crowdfarm/database";
import { Farm, openQueue } from "@crowdfarm/farm";
import { pino } from "pino";
import { startPostgres } from "../../scripts/servers/postgres.ts";
import { startRedis } from "../../scripts/servers/redis.ts";
import { job } from "./testing/graphs.ts";
import { startToyWorker } from "./testing/toy-worker.ts";

async function timed(label, work) {
  const start = performance.now();
  const result = await work();
  console.log(`${label}: ${Math.round(performance.now() - start)} ms`);
  return result;
}

const folder = mkdtempSync(path.join(os.tmpdir(), "crowdfarm-benchmark-"));
chmodSync(folder, 0o755);
const [postgres, redis] = process.argv[2] === "farm" ? [await startPostgres(folder), await startRedis(folder)] : [];
const open = () => openDatabase(postgres ?? { directory: path.join(folder, "database") });
await (await timed("Open a new database", open)).$disconnect();
const db = await timed("Open it again", open);

const log = pino({ level: "warn" });
const queue = await openQueue({ redisUrl: redis?.url, log });
const farm = new Farm({ db, queue, log });
const reconciler = farm.startReconciler();
const ended = async (run) => {
  while (!(await farm.getRun(run.id)).finishedAt) await sleep(100);
};
const names = (prefix, length) => Array.from({ length }, (_, n) => `${prefix} ${n}`);
const fan = (prefix, width) => [...names(prefix, width).map((name) => job(name)), job("merge", names(prefix, width))];

const runs = await timed("Submit 104 runs of 19 jobs", () =>
  Promise.all(names("shot", 104).map((shot) => farm.submit("show", fan(shot, 18)))),
);
const worker = await startToyWorker({ farm, log, storageUrl: pathToFileURL(path.join(folder, "blobs")).href });
await timed("Run those 1,976 jobs on two slots", async () => {
  for (const run of runs) await ended(run);
});
await timed("Run 2,000 jobs that feed one", async () => ended(await farm.submit("show", fan("frame", 2000))));

const links = names("link", 100).map((name, n, all) => job(name, all.slice(Math.max(0, n - 1), n)));
const chain = await farm.submit("show", links);
await ended(chain);
const { items } = await farm.listJobs(chain.id);
const gaps = items.slice(1).map((next, n) => next.startedAt - items[n].finishedAt);
console.log(`From a job's finish to its dependant's start, median: ${gaps.sort((a, b) => a - b)[49]} ms`);

await Promise.all([worker.stop(), reconciler.stop()]);
await Promise.all([queue.close(), db.$disconnect()]);
await Promise.all([postgres?.stop(), redis?.stop()]);
rmSync(folder, { recursive: true });
