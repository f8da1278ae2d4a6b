// A farm of built processes at their default settings. It is driven over REST, and watched through its database.
import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { sha256 } from "@crowdfarm/common";
import pg from "pg";
import { freePort, LOOPBACK, secret } from "../../../scripts/servers/daemon.ts";
import { startApi, startWorker } from "../../../scripts/servers/services.ts";
import { until } from "../../support/until.ts";
import { holdableBuild } from "./builds.ts";

/** The databases of a Redis at its default settings. */
const REDIS_DATABASES = 16;

/** A new, empty farm with an API and no workers. With `holds`, its workers can be held in `simulate`. */
export async function openFarm(servers, { holds = false, env: changes = {} } = {}) {
  const number = ++servers.farms;
  const name = `farm${number}`;
  const directory = path.join(servers.directory, name);
  mkdirSync(directory);
  const admin = new pg.Client(servers.postgres.url);
  await admin.connect();
  await admin.query(`CREATE DATABASE ${name}`).finally(() => admin.end());

  const env = {
    ...servers.s3.env,
    CROWDFARM_DATABASE_URL: servers.postgres.url.replace(/postgres$/, name),
    CROWDFARM_REDIS_URL: `${servers.redis.url}/${number % REDIS_DATABASES}`,
    CROWDFARM_STORAGE_URL: `${servers.s3.url}/${name}`,
    CROWDFARM_ADMIN_TOKEN: secret(directory, "admin.token"),
    ...changes,
  };
  const pool = new pg.Pool({ connectionString: env.CROWDFARM_DATABASE_URL });
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const build = holds ? holdableBuild(path.join(directory, "holdable")) : undefined;
  const port = await freePort();
  const processes = new Map();
  let isClosed = false;

  async function keep(starting) {
    const daemon = await starting;
    processes.set(daemon.name, daemon);
    void daemon.exited.then(() => processes.get(daemon.name) === daemon && farm.died.push(daemon.name));
    if (isClosed) await farm.stop(daemon.name, "SIGKILL");
  }

  async function request(method, route, { body = undefined, headers = {} } = {}) {
    const response = await fetch(`http://${LOOPBACK}:${port}/v1${route}`, {
      method,
      headers: {
        authorization: `Bearer ${env.CROWDFARM_ADMIN_TOKEN}`,
        ...(body && { "content-type": "application/json" }),
        ...headers,
      },
      body: body && JSON.stringify(body),
    });
    if (response.ok) return response;
    const { status } = response;
    throw Object.assign(new Error(`${method} ${route} answered ${status}: ${await response.text()}`), { status });
  }

  const farm = {
    url: `http://${LOOPBACK}:${port}`,
    directory,
    env,
    pool,
    hold: build?.hold,
    /** The names of the processes that ended without being told to. */
    died: [],

    startApi: () => keep(startApi({ name: "api", directory, env }, port)),
    startWorker: (name, { slots = 1, cli = build?.cli } = {}) =>
      keep(startWorker({ name, directory, env, cli }, ["--slots", String(slots)])),
    signal: (name, signal) => processes.get(name).signal(signal),
    async stop(name, signal) {
      const daemon = processes.get(name);
      processes.delete(name);
      await daemon.stop(signal);
    },

    get: async (route) => (await request("GET", route)).json(),
    post: async (route, body, headers) => (await request("POST", route, { body, headers })).json(),
    submit: (spec, key = randomUUID()) => farm.post("/shots", spec, { "idempotency-key": key }),
    jobs: async (run) => (await farm.get(`/runs/${run.id}/jobs?limit=1000`)).items,
    job: async (run, name) => (await farm.jobs(run)).find((job) => job.name === name),
    async ended(run) {
      const hasEnded = async () =>
        (await farm.sql("SELECT FROM runs WHERE id = $1 AND finished_at IS NOT NULL", run.id))[0];
      await until(`the run of "${run.shot}" has ended`, hasEnded);
      return farm.get(`/runs/${run.id}`);
    },
    /** Downloads a run's files, and gives their hashes by path. */
    async files(run) {
      const hashes = {};
      for (const { path } of [{ path: "manifest.json" }, ...(await farm.get(`/runs/${run.id}/manifest`)).files]) {
        const response = await request("GET", `/runs/${run.id}/files/${path}`);
        hashes[path] = sha256(new Uint8Array(await response.arrayBuffer()));
      }
      return hashes;
    },

    sql: async (text, ...values) => (await pool.query(text, values)).rows,
    /** By the database's clock, which stamps the attempts. */
    now: async () => (await farm.sql("SELECT clock_timestamp() AS now"))[0].now,
    /** Of one job of a run, or of all, in the order in which they started. */
    attempts: (run, name = null) =>
      farm.sql(
        `SELECT name, worker, state::text, started_at AS "startedAt" FROM attempts JOIN run_jobs USING (job_id)
        WHERE run_id = $1 AND name = coalesce($2, name) ORDER BY started_at, number`,
        run.id,
        name,
      ),

    async close() {
      isClosed = true;
      build?.releaseAll();
      await Promise.all([...processes.keys()].map((name) => farm.stop(name, "SIGKILL")));
      await pool.end();
    },
  };
  await farm.startApi();
  return farm;
}
