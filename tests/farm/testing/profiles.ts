import path from "node:path";
import { pathToFileURL } from "node:url";
import { openDatabase } from "@crowdfarm/database";
import { afterAll, beforeAll, describe, onTestFinished } from "vitest";
import { startPostgres } from "../../../scripts/servers/postgres.ts";
import { startRedis } from "../../../scripts/servers/redis.ts";
import { scratchFolder } from "../../support/cli.ts";
import { describeWith } from "../../support/needs.ts";

/** Gives the calling suite a database, storage and, for the farm profile, its servers. They are there once it starts. */
export function useProfile(kind) {
  const folder = scratchFolder();
  const profile = { kind, folder, storageUrl: pathToFileURL(path.join(folder, "blobs")).href };
  beforeAll(async () => {
    if (kind === "farm") [profile.postgres, profile.redis] = [await startPostgres(folder), await startRedis(folder)];
    profile.db = await openDatabase(profile.postgres ?? { directory: path.join(folder, "database") });
  });
  afterAll(async () => {
    await profile.db?.$disconnect();
    await Promise.all([profile.postgres?.stop(), profile.redis?.stop()]);
  });
  return profile;
}

export function describeProfiles(suite) {
  describe("on PGlite", () => suite(useProfile("local")));
  describeWith(["postgres", "redis"], "on PostgreSQL and Redis", () => suite(useProfile("farm")));
}

/** The scheduler looks across shows, so a test's unfinished runs and its workers must not outlast it. */
export function leaveNoWork(db, farm) {
  onTestFinished(async () => {
    const live = await db.run.findMany({ where: { finishedAt: null } });
    for (const { id, show } of live) await farm.transaction(show, (tx) => tx.cancel(id));
    await db.worker.deleteMany();
  });
}
