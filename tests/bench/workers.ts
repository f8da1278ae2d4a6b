// A batch of real shots on two workers, beside the same batch on one.
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@crowdfarm/client";
import { startApi, startWorker } from "../../scripts/servers/services.ts";
import { figure } from "./figure.ts";
import { countCpu, withServers } from "./servers.ts";
import { smallShots } from "./small-shots.ts";

const SHOTS = 16;

/** For each worker. Its process compiles the stages on these, as one that has been up for a while has done. */
const WARM_UP_SHOTS = 3;

const SIZE = { agents: 4000, frames: 48 };

async function runBatch(client, shots) {
  const { id } = await client.submitBatch(shots);
  for (;;) {
    await sleep(1000);
    const { state, createdAt, finishedAt, counts } = await client.batch(id);
    if (finishedAt === null) continue;
    if (counts.succeeded !== shots.length) throw new Error(`The batch has ${state}.`);
    return (new Date(finishedAt) - new Date(createdAt)) / 1000;
  }
}

/** On a new farm, so that nothing is cached. */
function onWorkers(count) {
  return withServers(async ({ directory, postgres, redis, db, env, keep }) => {
    const api = keep(await startApi({ name: "api", directory, env }));
    const workers = [];
    for (let n = 1; n <= count; n++) {
      workers.push(keep(await startWorker({ name: `worker-${n}`, directory, env }, ["--slots", "1"])));
    }
    const client = new Client({ url: api.url, token: env.CROWDFARM_ADMIN_TOKEN });
    await runBatch(client, smallShots({ show: "warm-up", from: SHOTS, length: WARM_UP_SHOTS * count, ...SIZE }));

    const readCpu = countCpu({ workers, servers: [api, postgres, redis] });
    const seconds = await runBatch(client, smallShots({ show: "timed", length: SHOTS, ...SIZE }));
    const cpu = readCpu();
    const [{ jobs, busy, outputs }] = await db.$queryRaw`
      SELECT count(*)::int AS jobs, extract(epoch FROM sum(finished_at - started_at))::float8 AS busy,
        md5(string_agg(outputs, '' ORDER BY id) FILTER (WHERE stage <> 'render-manifest')) AS outputs
      FROM jobs JOIN attempts ON job_id = id WHERE show = 'timed'`;
    const slotsBusy = Number((busy / seconds / count).toFixed(3));
    const cpuSeconds = { workersCpuSeconds: cpu.workers / 1000, serversCpuSeconds: cpu.servers / 1000 };
    return { seconds, jobs, slotsBusy, ...cpuSeconds, outputs };
  });
}

export async function measure() {
  const { outputs: expected, ...one } = await onWorkers(1);
  const { outputs, ...two } = await onWorkers(2);
  if (outputs !== expected) throw new Error("Two workers made other files than one did.");
  const times = { ours: two.seconds, beside: one.seconds, unit: "s" };
  return [figure({ name: "workers", ...times, peer: "one worker", target: 1.7, details: { one, two } })];
}
