// What each thing that a worker does costs the database, when its tables are those of a large farm.
import { randomUUID } from "node:crypto";
import { Farm, keyGraph } from "@crowdfarm/farm";
import { STAGE_VERSIONS } from "@crowdfarm/stages";
import { pino } from "pino";
import { job } from "../../farm/testing/graphs.ts";
import { countCpu } from "../servers.ts";

const WORKERS = 1000;
const SLOTS = 8;
const SHOWS = 8;
const JOBS = 16_000;
const CALLS = 500;

/** Gives PostgreSQL's CPU milliseconds for each call, and how many calls a second it takes from two callers. */
async function cost(postgres, call, calls = CALLS) {
  const readCpu = countCpu({ cpuMs: [postgres] });
  const started = performance.now();
  let made = 0;
  async function caller() {
    while (made < calls) await call(made++);
  }
  await Promise.all([caller(), caller()]);
  const perSecond = Math.round((1000 * calls) / (performance.now() - started));
  return { cpuMs: Number((readCpu().cpuMs / calls).toPrecision(2)), perSecond };
}

/** One process plays every worker. Half of the jobs are running, and the rest are ready. */
export async function onLargeFarm({ postgres, db }) {
  const timing = { leaseMs: 3_600_000 };
  const farm = new Farm({ db, queue: { add: async () => {} }, log: pino({ level: "warn" }), timing });
  const versions = [...STAGE_VERSIONS, { stage: "join", version: "1" }];
  const size = { slots: SLOTS, memoryMb: 32_000, takesAnySize: false, tags: [], release: "benchmark" };
  const workers = Array.from({ length: WORKERS }, (_, n) => ({ id: randomUUID(), name: `${n}`, versions, ...size }));
  const asking = ({ id, name }) => [
    { worker: name, claimId: randomUUID() },
    { processId: id, freeMemoryMb: 4000, isIdle: false },
  ];
  const shows = Array.from({ length: SHOWS }, (_, n) => `show ${n}`);
  for (const show of shows) await farm.submit(show, []);
  for (const worker of workers) await farm.heartbeat(worker);
  const idleLook = await cost(postgres, (n) => farm.claimNext(...asking(workers[n])));

  const runs = [];
  for (const show of shows) {
    const graphs = Array.from({ length: JOBS / SHOWS / 40 }, (_, shot) =>
      Array.from({ length: 40 }, (_, n) => job(`${shot} ${n}`)),
    );
    const keyed = graphs.map((graph) => ({ graph: keyGraph(show, graph) }));
    runs.push(...(await farm.transaction(show, (tx) => tx.submitAll(keyed))));
  }
  const held = await startJobs(db);
  const heartbeat = await cost(postgres, (n) => farm.heartbeat(workers[n]));
  const renewal = await cost(postgres, (n) => farm.renewLeases(held.slice(n * SLOTS, (n + 1) * SLOTS)));
  const runOutlook = await cost(postgres, (n) => farm.outlook([runs[n % runs.length].id]), CALLS / 5);

  const outdated = { ...workers[0], id: randomUUID(), versions: [] };
  await farm.heartbeat(outdated);
  const lookAtUnsuitable = await cost(postgres, () => farm.claimNext(...asking(outdated)), CALLS / 5);

  async function finishOne(n, attempt) {
    const { next } = await farm.finishAndClaim(attempt, { outputs: {} }, ...asking(workers[n]));
    if (!(next ?? (await farm.claimNext(...asking(workers[n]))))) throw new Error("No job was left to claim.");
  }
  const jobAmongShows = await cost(postgres, (n) => finishOne(n, held.pop()));
  await db.$executeRaw`UPDATE jobs SET priority = 60 WHERE show = ${shows[0]} AND state = 'ready'`;
  const ofOneShow = held.filter(({ show }) => show === shows[0]);
  const jobOfOneShow = await cost(postgres, (n) => finishOne(n, ofOneShow[n]));
  return { idleLook, heartbeat, renewal, jobOfOneShow, jobAmongShows, lookAtUnsuitable, runOutlook };
}

/** In one statement, since claiming them one by one would take longer than all that is measured. */
async function startJobs(db) {
  const started = await db.$queryRaw`
    WITH started AS (
      UPDATE jobs SET state = 'running', attempt = 1, due_at = now() + interval '1 hour'
      WHERE state = 'ready' AND position < 20 RETURNING id, show
    ), begun AS (
      INSERT INTO attempts (job_id, number, claim_id, worker, state, started_at)
      SELECT id, 1, id, (row_number() OVER () % ${WORKERS})::text, 'running', now() FROM started
    )
    SELECT show, id AS "jobId", 1 AS attempt FROM started ORDER BY id`;
  await db.$executeRaw`VACUUM ANALYZE`;
  return started;
}
