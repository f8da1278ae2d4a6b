// The farm's own cost: shots of jobs that do nothing, on PostgreSQL and Redis, beside the same graph on Dask.
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Farm, keyGraph, openQueue } from "@crowdfarm/farm";
import { Redis } from "ioredis";
import { pino } from "pino";
import { startDaemon } from "../../scripts/servers/daemon.ts";
import { job } from "../farm/testing/graphs.ts";
import { startDask } from "./dispatch/dask.ts";
import { onLargeFarm } from "./dispatch/large-farm.ts";
import { figure } from "./figure.ts";
import { countCpu, percentile, withServers } from "./servers.ts";

const SHOTS = 104;
const SHOW = "benchmark";

/** After one that warms each side up. The middle one counts. */
const TAKES = 3;

/** The 19 jobs of a shot with two layers and two chunks. Dask groups tasks by what comes before the first dash. */
function shotGraph(shot) {
  const jobs = [];
  function add(stage, inputs) {
    jobs.push(job(`${stage}-${shot}-${jobs.length}`, inputs));
    return jobs.at(-1).name;
  }
  const [camera, ...characters] = [0, 1, 2].map(() => add("prepare", []));
  const layers = characters.map((character) => {
    const cache = add("simulate", [character]);
    const lod = add("lod", [cache, camera]);
    return [0, 1].map(() => add("poses", [cache, lod]));
  });
  const culls = [0, 1].map((chunk) => add("cull", [camera, ...layers.map((poses) => poses[chunk])]));
  const seen = add("merge", culls);
  const files = layers.flat().map((poses) => add("unroll", [poses, seen]));
  add("manifest", files);
  return jobs;
}

const batch = (take) => Array.from({ length: SHOTS }, (_, shot) => shotGraph(`${take}.${shot}`));
const JOBS = batch(0).flat().length;

async function middleTake(run) {
  await run(batch(0));
  const takes = [];
  for (let take = 1; take <= TAKES; take++) takes.push(await run(batch(take)));
  return takes.sort((a, b) => a.seconds - b.seconds)[TAKES >> 1];
}

const forEachJob = (totals) =>
  Object.fromEntries(Object.entries(totals).map(([name, total]) => [name, Number((total / JOBS).toPrecision(3))]));

async function onDask() {
  const dask = startDask();
  return middleTake(async (shots) => {
    const readCpu = countCpu({ dask: [dask] });
    return { ...(await dask.run(shots)), cpu: readCpu() };
  }).finally(dask.stop);
}

async function onFarm({ directory, postgres, redis, db, env, keep }) {
  const log = pino({ level: "warn" });
  const queue = await openQueue({ redisUrl: redis.url, log });
  const counters = new Redis(redis.url);
  keep({ stop: () => Promise.all([queue.close(), counters.quit()]) });
  const farm = new Farm({ db, queue, log });
  const entry = fileURLToPath(new URL("dispatch/empty-worker.ts", import.meta.url));
  const workers = [];
  for (const name of ["worker-1", "worker-2"]) {
    const command = [process.execPath, ...process.execArgv, entry, name];
    const probe = () => db.worker.findUniqueOrThrow({ where: { name } });
    workers.push(keep(await startDaemon({ name, directory, command, env: { ...process.env, ...env }, probe })));
  }

  async function runAll(graphs) {
    const runs = await farm.transaction(SHOW, (tx) =>
      tx.submitAll(graphs.map((graph) => ({ graph: keyGraph(SHOW, graph) }))),
    );
    // The newest ends last, or nearly.
    while (!(await farm.getRun(runs.at(-1).id)).finishedAt) await sleep(50);
    while ((await db.run.count({ where: { finishedAt: null } })) > 0) await sleep(5);
    return runs;
  }

  async function readCounts() {
    const [counts] = await db.$queryRaw`
      SELECT pg_snapshot_xmax(pg_current_snapshot())::text::float8 AS commits,
        (pg_current_wal_lsn() - '0/0')::float8 AS "walBytes",
        (SELECT count(*)::int FROM attempts) AS attempts, (SELECT count(*)::int FROM jobs WHERE state = 'succeeded') AS done`;
    return { ...counts, redisCommands: Number(/total_commands_processed:(\d+)/.exec(await counters.info("stats"))[1]) };
  }

  const take = await middleTake(async (shots) => {
    const before = await readCounts();
    const readCpu = countCpu({ postgres: [postgres], redis: [redis], workers });
    const started = performance.now();
    await runAll(shots);
    const seconds = (performance.now() - started) / 1000;
    const cpu = readCpu();
    const grown = Object.entries(await readCounts()).map(([name, count]) => [name, count - before[name]]);
    const { attempts, done, ...counts } = Object.fromEntries(grown);
    if (attempts !== JOBS || done !== JOBS) throw new Error(`${attempts} attempts finished ${done} of ${JOBS} jobs.`);
    return { seconds, cpu, counts };
  });

  const [chain] = await runAll([Array.from({ length: 100 }, (_, n) => job(`${n}`, n > 0 ? [`${n - 1}`] : []))]);
  const { items } = await farm.listJobs(chain.id);
  const steps = items.slice(1).map((next, n) => next.startedAt - items[n].startedAt);
  return { ...take, chainStepMs: percentile(steps, 0.5) };
}

export async function measure() {
  const dask = await onDask();
  const { seconds, cpu, counts, chainStepMs } = await withServers(onFarm);
  const largeFarm = await withServers(onLargeFarm);
  const rates = { ours: JOBS / seconds, beside: JOBS / dask.seconds, unit: "jobs/s", isRate: true };
  const details = {
    jobs: JOBS,
    cpuMsPerJob: forEachJob({ ...cpu, ...dask.cpu }),
    perJob: forEachJob(counts),
    chainStepMs,
    ...largeFarm,
  };
  return [figure({ name: "dispatch", ...rates, peer: `Dask distributed ${dask.version}`, target: 0.5, details })];
}
