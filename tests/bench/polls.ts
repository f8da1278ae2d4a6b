// How long the API takes to answer status polls, with a history in its database and both cores busy with jobs.
import { Agent, get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@crowdfarm/client";
import { startApi, startWorker } from "../../scripts/servers/services.ts";
import { figure } from "./figure.ts";
import { countCpu, percentile, withServers } from "./servers.ts";
import { smallShots } from "./small-shots.ts";

const STORED = { shows: 5, shotsEach: 1000 };
const LIVE_SHOTS = 200;
const POLLERS = 50;

/** As `crowdfarm run` polls, which is the most eager of the clients. */
const EVERY_MS = 250;

const SECONDS = { warmUp: 10, measured: 30, flatOut: 5 };
const LIMIT_MS = 50;

/** Submitted through the API, and then marked as done, since running them would take an hour. */
async function storeHistory(client, db) {
  for (let show = 0; show < STORED.shows; show++) {
    await client.submitBatch(smallShots({ show: `show-${show}`, length: STORED.shotsEach, agents: 500 }));
  }
  await db.$executeRaw`UPDATE jobs SET state = 'succeeded', attempt = 1, outputs = '{}'`;
  await db.$executeRaw`UPDATE edges SET ready = true`;
  await db.$executeRaw`UPDATE runs SET state = 'succeeded', done = total, started_at = now(), finished_at = now()`;
  await db.$executeRaw`
    INSERT INTO attempts (job_id, number, claim_id, worker, state, started_at, finished_at)
    SELECT id, 1, '', 'worker-1', 'succeeded', now() - interval '1 second', now() FROM jobs`;
  // What the server would have done in that hour.
  await db.$executeRaw`VACUUM ANALYZE`;
  await db.$executeRaw`CHECKPOINT`;
  const shots = await db.shot.count();
  if (shots !== STORED.shows * STORED.shotsEach) throw new Error(`Only ${shots} shots were stored.`);
}

/** Has a token and a connection of its own, and asks each kind of question in turn. */
function newPoller(url, token, runIds, number) {
  const options = { agent: new Agent({ keepAlive: true }), headers: { authorization: `Bearer ${token}` } };
  const read = (route) =>
    new Promise((resolve, reject) => {
      get(`${url}/v1/${route}`, options, (response) => {
        const pieces = [];
        response.on("data", (piece) => pieces.push(piece));
        response.on("end", () => {
          if (response.statusCode === 200) resolve(Buffer.concat(pieces));
          else reject(new Error(`${route} answered ${response.statusCode}.`));
        });
      }).on("error", reject);
    });
  let since = new Date().toISOString();
  let turn = number;
  const liveRun = () => runIds[(turn * 7) % runIds.length];
  const questions = {
    run: () => read(`runs/${liveRun()}`),
    jobs: () => read(`runs/${liveRun()}/jobs`),
    shot: () => read(`shows/show-${number % STORED.shows}/shots/shot-${(turn * 37) % STORED.shotsEach}`),
    async changes() {
      since = JSON.parse(await read(`runs?changedSince=${since}`)).asOf;
    },
  };
  const kinds = Object.keys(questions);
  return async () => {
    const kind = kinds[turn++ % kinds.length];
    await questions[kind]();
    return kind;
  };
}

/** With a pace, a poll is timed from when it was due, so that one slow answer counts against those that it holds up. */
async function poll(pollers, seconds, everyMs) {
  const start = performance.now();
  const polls = [];
  const keepAsking = async (ask, number) => {
    for (let due = start + (everyMs * number) / pollers.length; due < start + seconds * 1000; ) {
      if (due > performance.now()) await sleep(due - performance.now() + 1);
      polls.push({ kind: await ask(), ms: performance.now() - due });
      due = everyMs > 0 ? due + everyMs : performance.now();
    }
  };
  await Promise.all(pollers.map(keepAsking));
  return polls;
}

function summarise(polls, seconds) {
  const times = polls.map(({ ms }) => ms);
  const [median, p99, worst] = [0.5, 0.99, 1].map((share) => Number(percentile(times, share).toFixed(1)));
  return { perSecond: Math.round(polls.length / seconds), median, p99, worst };
}

async function measurePolls({ directory, postgres, db, env, keep }) {
  const api = keep(await startApi({ name: "api", directory, env }));
  const client = new Client({ url: api.url, token: env.CROWDFARM_ADMIN_TOKEN });
  await storeHistory(client, db);
  for (const name of ["worker-1", "worker-2"]) {
    // As `npm run farm` starts them, since they share the machine with the API.
    keep(await startWorker({ name, directory, env }, ["--slots", "1", "--nice", "10", "--grace", "0"]));
  }
  // A show of their own, since the stored shows' jobs have no real outputs to share.
  await client.submitBatch(smallShots({ show: "live", length: LIVE_SHOTS, agents: 2000 }));
  const runIds = (await db.run.findMany({ where: { finishedAt: null } })).map(({ id }) => id);
  const pollers = [];
  for (let number = 0; number < POLLERS; number++) {
    const { token } = await client.createToken({ name: `poller-${number}`, role: "read" });
    pollers.push(newPoller(api.url, token, runIds, number));
  }

  await poll(pollers, SECONDS.warmUp, EVERY_MS);
  const started = new Date();
  const readCpu = countCpu({ api: [api], postgres: [postgres] });
  const polls = await poll(pollers, SECONDS.measured, EVERY_MS);
  const cpu = Object.entries(readCpu()).map(([name, ms]) => [name, Number((ms / polls.length).toFixed(2))]);
  const jobsFinished = await db.attempt.count({ where: { state: "succeeded", finishedAt: { gte: started } } });
  const flatOut = summarise(await poll(pollers, SECONDS.flatOut, 0), SECONDS.flatOut);
  const failed = await db.run.findFirst({ where: { state: "failed" } });
  if (failed) throw new Error(`A shot failed: ${failed.error}`);
  if (jobsFinished === 0 || (await db.job.count({ where: { state: "ready" } })) === 0) {
    throw new Error("Jobs were not running throughout.");
  }
  const ofKind = (kind) => polls.filter((one) => one.kind === kind);
  const kinds = [...new Set(polls.map(({ kind }) => kind))];
  return {
    all: summarise(polls, SECONDS.measured),
    ...Object.fromEntries(kinds.map((kind) => [kind, summarise(ofKind(kind), SECONDS.measured)])),
    flatOut,
    cpuMsPerPoll: Object.fromEntries(cpu),
    jobsStored: await db.job.count(),
    jobsFinished,
  };
}

export async function measure() {
  const details = await withServers(measurePolls);
  const times = { ours: details.all.p99, beside: LIMIT_MS, unit: "ms at p99" };
  return [figure({ name: "polls", ...times, peer: "the limit", target: 1, details })];
}
