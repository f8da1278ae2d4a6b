// `npm run stored-data`: writes tests/stored-data/VERSION.tar.xz, with a home and a farm's back-up made by this build.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Client } from "@crowdfarm/client";
import type { DatabaseLocation } from "@crowdfarm/database";
import type { Daemon } from "../servers/daemon.ts";
import { startPostgres } from "../servers/postgres.ts";
import { postgresTool } from "../servers/programs.ts";
import { startRedis } from "../servers/redis.ts";
import { startApi, startLocalService, startWorker } from "../servers/services.ts";
import { answersOf, blobsIn, rowsIn } from "./contents.ts";
import { fill, makeTokens } from "./fill.ts";

const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
const archive = fileURLToPath(new URL(`../../tests/stored-data/${version}.tar.xz`, import.meta.url));
if (existsSync(archive)) throw new Error(`${archive} is there already. Raise the version in package.json first.`);

const directory = mkdtempSync(path.join(tmpdir(), "crowdfarm-stored-"));
// Under root, PostgreSQL runs as another user.
chmodSync(directory, 0o755);
const inside = (name: string) => path.join(directory, name);
const daemons: Daemon[] = [];

async function started<Kind extends Daemon>(starting: Promise<Kind>): Promise<Kind> {
  const daemon = await starting;
  daemons.unshift(daemon);
  return daemon;
}

async function filled(farm: Client) {
  const made = await fill(farm);
  return { ...made, answers: await answersOf(farm, made.assets) };
}

async function record(profile: string, made: object, database: DatabaseLocation) {
  const blobs = await blobsIn(pathToFileURL(inside(`${profile}/blobs`)).href);
  const rows = await rowsIn(database);
  writeFileSync(inside(`${profile}.json`), JSON.stringify({ ...made, rows, blobs }));
  return rows;
}

async function makeHome() {
  const service = await started(startLocalService({ name: "home", directory, env: {} }, ["--name", "box"]));
  const made = await filled(new Client(service));
  await service.stop();
  await record("home", made, { directory: inside("home/database") });
}

async function makeFarm() {
  const [postgres, redis] = [await started(startPostgres(directory)), await started(startRedis(directory))];
  mkdirSync(inside("farm"));
  const env = {
    CROWDFARM_DATABASE_URL: postgres.url,
    CROWDFARM_REDIS_URL: redis.url,
    CROWDFARM_STORAGE_URL: pathToFileURL(inside("farm/blobs")).href,
    CROWDFARM_ADMIN_TOKEN: "admin",
  };
  const api = await started(startApi({ name: "api", directory, env }));
  const worker = await started(startWorker({ name: "box", directory, env }, []));
  const farm = new Client({ url: api.url, token: env.CROWDFARM_ADMIN_TOKEN });
  const made = { tokens: await makeTokens(farm), ...(await filled(farm)) };
  // Killed, so that the worker leaves its process's row behind.
  await Promise.all([api.stop(), worker.stop("SIGKILL")]);
  const flags = ["--format=custom", "--compress=0", `--file=${inside("farm/farm.dump")}`];
  execFileSync(postgresTool("pg_dump"), [...flags, postgres.url]);
  for (const [table, rows] of Object.entries(await record("farm", made, postgres))) {
    if (rows.length === 0) throw new Error(`Nothing is stored in ${table}. Have scripts/stored-data/fill.ts do so.`);
  }
}

try {
  await makeHome();
  await makeFarm();
  const flags = ["--create", "--xz", "--owner=0", "--group=0", "--numeric-owner", "--exclude=service.log"];
  execFileSync("tar", [...flags, `--file=${archive}`, "home", "farm", "home.json", "farm.json"], {
    cwd: directory,
    env: { ...process.env, XZ_OPT: "-9" },
  });
  console.log(`Wrote ${archive}`);
} finally {
  for (const daemon of daemons) await daemon.stop();
  rmSync(directory, { recursive: true });
}
