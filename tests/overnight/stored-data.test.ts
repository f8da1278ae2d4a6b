// Each archive in tests/stored-data is what one release stored. Every later one must open it whole, and carry on from it.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@crowdfarm/client";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startPostgres } from "../../scripts/servers/postgres.ts";
import { postgresTool } from "../../scripts/servers/programs.ts";
import { startRedis } from "../../scripts/servers/redis.ts";
import { answersOf, blobsIn, rowsIn } from "../../scripts/stored-data/contents.ts";
import { scratchFolder, startCli, startService } from "../support/cli.ts";
import { describeWith, root } from "../support/needs.ts";

const folder = path.join(root, "tests/stored-data");
const archives = readdirSync(folder);

it("has the data of this version", () => {
  const { version } = JSON.parse(readFileSync(path.join(root, "package.json"), "utf8"));
  expect(archives, 'Run "npm run stored-data"').toContain(`${version}.tar.xz`);
});

/** `open` takes the profile's folder, and gives its `database` and a way to `start` its service. */
function carriesOn(archive, profile, open) {
  let stored, found, farm, url;
  beforeAll(async () => {
    const unpacked = scratchFolder();
    execFileSync("tar", ["-x", "--no-same-owner", "-f", path.join(folder, archive)], { cwd: unpacked });
    stored = JSON.parse(readFileSync(path.join(unpacked, `${profile}.json`), "utf8"));
    const storageUrl = pathToFileURL(path.join(unpacked, profile, "blobs")).href;
    const { database, start } = await open(path.join(unpacked, profile), storageUrl);
    found = { rows: await rowsIn(database), blobs: await blobsIn(storageUrl) };
    ({ url } = await start());
    farm = new Client({ url, token: "admin" });
  });

  it("has every row and every blob", () => {
    expect(found.rows).toMatchObject(stored.rows);
    expect(found.blobs).toEqual(stored.blobs);
  });

  it("answers as it did and serves every file, even after gc", async () => {
    await farm.gc({ olderThan: "99999d" });
    expect(await answersOf(farm, stored.assets)).toMatchObject(stored.answers);
  });

  it("still accepts every spec and rig, and knows a post that is repeated", async () => {
    for (const { kind, spec } of stored.answers.runs) {
      const plan = await (kind === "catalog" ? farm.catalogs : farm).submit(spec, { dryRun: true });
      expect(plan.jobs.length).toBeGreaterThan(0);
    }
    for (const { name, version, params, needs, template } of stored.answers.rigs.flat()) {
      const again = await farm.rigs.publish({ name, params, needs, template });
      expect((await farm.rigs.diff(name, version, again.version)).changes).toEqual([]);
    }
    const { spec, idempotencyKey } = stored.repeatable;
    const first = stored.answers.runs.find(({ approved }) => approved);
    expect((await farm.submit(spec, { idempotencyKey })).id).toBe(first.id);
  });

  it("runs new revisions on top, once its worker is no longer drained", async () => {
    expect((await farm.workers()).find(({ name }) => name === "box")).toMatchObject({ reason: "new fans" });
    await farm.undrain("box");
    const { show, shot } = stored.repeatable.spec;
    const edited = await farm.review.edit(show, shot, { add: [{ layer: "fans", ids: [0], op: "deactivate" }] });
    const deployed = await farm.rigs.deploy("plaza", { show, shot: "0030", params: { count: 2 } });
    const agents = [];
    for (const { id } of [edited, deployed]) {
      expect(await farm.waitForRun(id)).toMatchObject({ state: "succeeded", failure: null });
      agents.push(JSON.parse(Buffer.from(await farm.manifest(id))).stats.delivered);
    }
    expect(agents).toEqual([3, 3]);
  });

  if (profile === "farm") {
    it("takes the token that was valid, and not the one that was revoked", async () => {
      const me = (token) => new Client({ url, token }).me();
      expect(await me(stored.tokens.valid)).toEqual({ user: "ana", role: "submit", shows: ["démo"] });
      await expect(me(stored.tokens.revoked)).rejects.toThrow("wrong or revoked");
    });
  }
}

describe.for(archives)("%s", (archive) => {
  const worker = ["--name", "box", "--slots", "1"];

  describe("its home", () => {
    carriesOn(archive, "home", (home) => ({
      database: { directory: path.join(home, "database") },
      start: () => startService(["serve", ...worker], { home }),
    }));
  });

  describeWith(["postgres", "redis"], "its farm's back-up", () => {
    let postgres, redis;
    afterAll(() => Promise.all([postgres?.stop(), redis?.stop()]));

    carriesOn(archive, "farm", async (backUp, storageUrl) => {
      const directory = scratchFolder();
      [postgres, redis] = [await startPostgres(directory), await startRedis(directory)];
      const flags = ["--no-owner", "--single-transaction", `--dbname=${postgres.url}`];
      execFileSync(postgresTool("pg_restore"), [...flags, path.join(backUp, "farm.dump")]);
      const env = {
        CROWDFARM_DATABASE_URL: postgres.url,
        CROWDFARM_REDIS_URL: redis.url,
        CROWDFARM_STORAGE_URL: storageUrl,
        CROWDFARM_ADMIN_TOKEN: "admin",
      };
      function start() {
        void startCli(["worker", ...worker], { env });
        return startService(["api"], { env });
      }
      return { database: postgres, start };
    });
  });
});
