// Strikes a working farm with faults. The seed fixes the faults, their order, victims and lengths, and the shots.
// What the farm is doing at each moment is still up to the machine.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "@crowdfarm/common";
import { Redis } from "ioredis";
import { startPostgres } from "../../../scripts/servers/postgres.ts";
import { startRedis } from "../../../scripts/servers/redis.ts";
import { until } from "../../support/until.ts";
import { cameraAt, layer, shot } from "./shots.ts";

export const WORKERS = { ada: { slots: 2 }, bob: { slots: 1 }, cyd: { slots: 1 } };

/** How many faults may go on at once. */
const OVERLAP = 3;

/** Longer than a lease. */
const LONGEST_OUTAGE_MS = 12_000;

/** From 0 to 1. */
const draw = (...key) => Number.parseInt(sha256(Buffer.from(key.join("/"))).slice(0, 8), 16) / 2 ** 32;

/**
 * Each strikes when called, puts right what a machine's own supervisor would, and says whether it hit any work. `held`
 * are the attempts that were running: the victim's own, if that is a worker.
 */
const FAULTS = {
  "kill a worker": {
    async strike({ farm, victim, held, outage, revive, wereLost }) {
      await farm.stop(victim, "SIGKILL");
      await outage();
      await revive(() => farm.startWorker(victim, WORKERS[victim]));
      return wereLost(held);
    },
  },
  "freeze a worker past its lease": {
    async strike({ farm, victim, held, outage, wereLost }) {
      farm.signal(victim, "SIGSTOP");
      const hit = await wereLost(held);
      // So it may wake before, while or after another runs its job.
      if (hit) await outage(0.2);
      farm.signal(victim, "SIGCONT");
      return hit;
    },
  },
  "kill the API": {
    victim: "api",
    async strike({ farm, fault, feed, outage, revive }) {
      feed();
      // A post takes some tens of milliseconds, so this falls before, within or after its transaction.
      await sleep(100 * fault.chance);
      await farm.stop("api", "SIGKILL");
      await outage(0.2);
      await revive(() => farm.startApi());
      return true;
    },
  },
  "flush Redis": {
    victim: "redis",
    async strike({ servers }) {
      const redis = new Redis(servers.redis.url);
      await redis.flushall().finally(() => redis.disconnect());
      return true;
    },
  },
  "restart Redis": {
    victim: "redis",
    async strike({ servers, feed, outage }) {
      await servers.redis.stop("SIGKILL");
      feed();
      await outage();
      servers.redis = await startRedis(servers.directory, servers.redis.port);
      return true;
    },
  },
  "restart PostgreSQL": {
    victim: "postgres",
    async strike({ servers, fault, feed, outage }) {
      feed();
      // The second is PostgreSQL's own crash, which it recovers from as it starts.
      await servers.postgres.stop(fault.chance < 0.5 ? "SIGINT" : "SIGQUIT");
      await outage();
      servers.postgres = await startPostgres(servers.directory, servers.postgres.port);
      return true;
    },
  },
  "cut S3 off": { victim: "s3", strike: (scene) => loseS3(scene, "cut") },
  "make S3 silent": { victim: "s3", strike: (scene) => loseS3(scene, "silence") },
};

async function loseS3({ s3Path, outage }, how) {
  s3Path[how]();
  await outage();
  const hit = s3Path.wasMissed();
  s3Path.mend();
  return hit;
}

export const KINDS = Object.keys(FAULTS);

/** Rounds of every kind, each in an order of its own. */
export function planFaults(seed, count) {
  const workers = Object.keys(WORKERS);
  return Array.from({ length: count }, (_, n) => {
    const round = Math.floor(n / KINDS.length);
    const kind = KINDS.toSorted((a, b) => draw(seed, round, a) - draw(seed, round, b))[n % KINDS.length];
    const victim = FAULTS[kind].victim ?? workers[Math.floor(workers.length * draw(seed, n, "victim"))];
    // Mostly short.
    const outageMs = Math.round(500 + (LONGEST_OUTAGE_MS - 500) * draw(seed, n, "outage") ** 2);
    return { number: n + 1, kind, victim, outageMs, chance: draw(seed, n, "chance") };
  });
}

/** Of two shows. In each, two shots in a row share their simulations. */
export function nthShot(seed, n) {
  return shot(`sh${n}`, {
    show: n % 2 ? "odd" : "even",
    seed: Math.floor(2 ** 31 * draw(seed, "shot", Math.floor(n / 4))),
    frames: "1-6",
    chunkSize: 3,
    camera: cameraAt(n % 4),
    layers: [layer("fans", 20), layer("guards", 4)],
  });
}

/**
 * Goes on until each fault has hit work in flight, and posts shots whenever there is too little. Gives each shot's
 * `{ spec, run }`. What happened when is written to `journal`.
 */
export async function storm({ servers, farm, s3Path, seed, faults, journal }) {
  const note = (text) => appendFileSync(journal, `${new Date().toISOString()} ${text}\n`);
  /** Undefined while the database is away. */
  const ask = (...query) => farm.sql(...query).catch(rethrowUnlessOutage);
  const waiting = [...faults];
  const posts = [];
  let unanswered = 0;

  /** As a careful client does: with the same key, until there is an answer. */
  function feed() {
    const spec = nthShot(seed, posts.length);
    const post = () =>
      farm.submit(spec, spec.shot).catch((error) => {
        if (error.status !== undefined && error.status !== 503) throw error;
      });
    unanswered++;
    const posting = until(`${spec.shot} is accepted`, post, { everyMs: 200 }).finally(() => unanswered--);
    posts.push(posting.then((run) => ({ spec, run })));
    // A refusal ends the storm, and is thrown once no fault is left half done.
    posts.at(-1).catch(() => waiting.splice(0));
  }

  /** Attempts that started before `since` may be a dead process's. */
  function workInFlight(worker, since) {
    return until(`${worker ?? "a worker"} is running a job`, async () => {
      const jobs = await ask(`
        SELECT id, attempt, worker, started_at FROM jobs
        LEFT JOIN attempts ON job_id = id AND number = attempt AND jobs.state = 'running'
        WHERE jobs.state IN ('ready', 'running')`);
      if (!jobs) return undefined;
      if (unanswered === 0 && jobs.every((job) => job.worker)) feed();
      const held = jobs.filter((job) => job.started_at >= since && (!worker || job.worker === worker));
      return held.length > 0 && held;
    });
  }

  async function wereLost(held) {
    const ends = await until("the victim's attempts have ended", async () => {
      const attempts = await ask(
        "SELECT state FROM attempts WHERE (job_id, number) IN (SELECT * FROM unnest($1::text[], $2::int[]))",
        held.map((job) => job.id),
        held.map((job) => job.attempt),
      );
      return attempts?.every(({ state }) => state !== "running") && attempts;
    });
    return ends.some(({ state }) => state === "lost");
  }

  /** A service refuses to start while PostgreSQL is away, so its supervisor tries again. */
  function revive(start) {
    const started = () =>
      start().then(
        () => true,
        (error) => note(`a start failed: ${error.message.split("\n").at(-1)}`),
      );
    return until("the service has started", started, { everyMs: 1000 });
  }

  async function land(fault) {
    const { number, kind, victim, outageMs } = fault;
    const outage = (share = 1) => sleep(share * outageMs);
    for (let hit = false; !hit; ) {
      const held = await workInFlight(victim in WORKERS ? victim : undefined, new Date());
      note(`fault ${number} strikes: ${kind} (${victim}, ${outageMs} ms)`);
      const scene = { servers, farm, s3Path, fault, victim, held, feed, outage, revive, wereLost };
      hit = await FAULTS[kind].strike(scene);
      note(`fault ${number} ${hit ? "is over" : "hit no work, so it will strike again"}`);
    }
  }

  const turns = new Map();
  async function lane() {
    for (let fault = waiting.shift(); fault; fault = waiting.shift()) {
      // One victim's faults take turns.
      const turn = Promise.resolve(turns.get(fault.victim)).then(() => land(fault));
      turns.set(fault.victim, turn);
      await turn.catch((error) => {
        waiting.splice(0);
        throw error;
      });
    }
  }

  for (let n = 0; n < 4; n++) feed();
  const lanes = Array.from({ length: OVERLAP }, lane);
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
  return Promise.all(posts);
}

/** Class 42 is a mistake in the statement. */
function rethrowUnlessOutage(error) {
  if (error.code?.startsWith("42")) throw error;
}
