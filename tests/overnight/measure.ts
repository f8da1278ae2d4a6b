// Measures what the tests beside it only wait for, on real servers and built processes at their default settings.
// `npm run build && npx tsx tests/overnight/measure.ts [REPETITIONS]`
import os from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { isDead } from "../support/processes.ts";
import { until } from "../support/until.ts";
import { completionsWhileWaiting, queueShots } from "./testing/fair-shares.ts";
import { startServers } from "./testing/servers.ts";
import { layer, shot } from "./testing/shots.ts";
import { openFarm } from "./testing/test-farm.ts";

const repetitions = Number(process.argv[2] ?? 7);
if (!Number.isInteger(repetitions) || repetitions < 1) throw new Error("REPETITIONS must be a whole number above 0.");

async function secondsOf(action) {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

/** So that what follows falls anywhere between two renewals of a lease. */
const anyMoment = () => sleep(Math.random() * 1000);

async function startSpinning(farm, name) {
  const hold = farm.hold(name);
  const run = await farm.submit(shot(name, { layers: [layer(name)] }));
  await hold.caught();
  await anyMoment();
  return { hold, run };
}

function timeCancel(farm, { hold, run }) {
  const gone = () => until("the stage process has gone", () => hold.pids().every(isDead), { everyMs: 5 });
  return secondsOf(() => farm.post(`/runs/${run.id}/cancel`).then(gone));
}

/** Each starts on a farm with the worker ada. `once` gives one figure. */
const MEASURES = [
  {
    title: "Seconds from killing a worker to its stage running on another",
    prepare: (farm) => farm.startWorker("bob"),
    async once(farm, name) {
      const { hold, run } = await startSpinning(farm, name);
      const [{ worker }] = await farm.attempts(run, `simulate/${name}`);
      const seconds = await secondsOf(() => farm.stop(worker, "SIGKILL").then(() => hold.caught(2)));
      hold.release();
      await Promise.all([farm.ended(run), farm.startWorker(worker)]);
      return seconds;
    },
  },
  {
    title: "Seconds from a cancel to the busy stage process being gone",
    once: async (farm, name) => timeCancel(farm, await startSpinning(farm, name)),
  },
  {
    title: "The same, after its worker was killed and restarted",
    async once(farm, name) {
      const spinning = await startSpinning(farm, name);
      await farm.stop("ada", "SIGKILL");
      await farm.startWorker("ada");
      await spinning.hold.caught(2);
      await anyMoment();
      return timeCancel(farm, spinning);
    },
  },
  {
    title: "Completions before another show's shot starts, behind 104 shots on two workers",
    async prepare(farm) {
      await farm.post("/workers/ada/drain");
      await farm.startWorker("bob");
      await farm.post("/workers/bob/drain");
      const [first] = await queueShots(farm, "big", 104);
      for (const name of ["ada", "bob"]) await farm.post(`/workers/${name}/undrain`);
      await farm.ended(first);
    },
    async once(farm, show) {
      const run = await farm.submit(shot("urgent", { show }));
      const accepted = await farm.now();
      await farm.ended(run);
      // As many again as were finished meanwhile.
      const [{ live }] = await farm.sql("SELECT count(*)::int AS live FROM runs WHERE finished_at IS NULL");
      for (let n = live; n < 104; n++)
        await farm.submit(shot(`${show}-${n}`, { show: "big", layers: [layer(`${show}-${n}`)] }));
      return (await completionsWhileWaiting(farm, show, accepted))[0];
    },
  },
];

const servers = await startServers();
try {
  console.log(`Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}`);
  for (const { title, prepare, once } of MEASURES) {
    const farm = await openFarm(servers, { holds: true });
    const figures = [];
    try {
      await farm.startWorker("ada");
      await prepare?.(farm);
      for (let n = 0; n < repetitions; n++) figures.push(await once(farm, `take${n}`));
    } finally {
      await farm.close();
    }
    figures.sort((a, b) => a - b);
    const median = (figures[(repetitions - 1) >> 1] + figures[repetitions >> 1]) / 2;
    const [typical, worst] = [median, figures.at(-1)].map((figure) => Number(figure.toFixed(2)));
    console.log(`${title}: median ${typical}, worst ${worst} of ${repetitions} (load ${os.loadavg()[0].toFixed(1)})`);
  }
} finally {
  await servers.stop();
}
