import { once } from "node:events";
import { createServer } from "node:http";
import { Redis } from "ioredis";
import { pino } from "pino";
import { expect, it, onTestFinished, vi } from "vitest";
import { startPostgres } from "../../scripts/servers/postgres.ts";
import { startRedis } from "../../scripts/servers/redis.ts";
import { DIAMOND, job } from "../farm/testing/graphs.ts";
import { useProfile } from "../farm/testing/profiles.ts";
import { BRISK, workingFarm } from "../farm/testing/working-farm.ts";
import { describeWith } from "../support/needs.ts";
import { until } from "../support/until.ts";

describeWith(["postgres", "redis"], "a farm", () => {
  const profile = useProfile("farm");
  const SHORT_LEASE = { ...BRISK, leaseMs: 1000 };

  it("loses nothing to FLUSHALL, with one job running and another queued", async () => {
    const { farm, submit, addWorker, gated, ended, pidOf } = await workingFarm(profile);
    await addWorker({ slots: 1 });
    const [busy, open] = gated("busy");
    const run = await submit([busy, ...DIAMOND]);
    await pidOf(run, "busy");
    const redis = new Redis(profile.redis.url);
    await redis.flushall();
    await redis.quit();
    open();
    expect((await ended(run)).state).toBe("succeeded");
    expect((await farm.listJobs(run.id)).items.map(({ attempts }) => attempts)).toEqual([1, 1, 1, 1, 1]);
  });

  it("accepts runs and finishes jobs while Redis is down, and goes on when it is back", async () => {
    const { farm, submit, addWorker, gated, ended, pidOf } = await workingFarm(profile);
    await addWorker();
    const [busy, open] = gated("busy");
    const first = await submit([busy]);
    await pidOf(first, "busy");
    await profile.redis.stop();
    const second = await submit(DIAMOND);
    open();
    expect((await ended(first)).state).toBe("succeeded");
    profile.redis = await startRedis(profile.folder, profile.redis.port);
    expect((await ended(second)).state).toBe("succeeded");
    expect((await farm.listJobs(second.id)).items.map(({ attempts }) => attempts)).toEqual([1, 1, 1, 1]);
  });

  it("stops a worker while Redis is down", async () => {
    const { submit, addWorker, gated, ended, pidOf, attemptStates } = await workingFarm(profile);
    const worker = await addWorker();
    const [busy, open] = gated("busy");
    const run = await submit([busy]);
    await pidOf(run, "busy");
    await profile.redis.stop();
    await worker.stop();
    expect(await attemptStates(run, "busy")).toEqual(["returned"]);
    profile.redis = await startRedis(profile.folder, profile.redis.port);
    open();
    await addWorker();
    expect((await ended(run)).state).toBe("succeeded");
  });

  it("loses no attempt when PostgreSQL is down for longer than a lease", async () => {
    const messages = [];
    const log = pino({}, { write: (line) => messages.push(JSON.parse(line)) });
    // Renewals are rare beside the reconciler's passes, so that it is the first to see the database again.
    const timing = { ...BRISK, leaseMs: 1500, renewMs: 400 };
    const { submit, addWorker, gated, ended, pidOf, attemptStates } = await workingFarm(profile, { timing, log });
    await addWorker();
    const [[during, openDuring], [after, openAfter]] = [gated("during"), gated("after")];
    const run = await submit([during, after]);
    await Promise.all([pidOf(run, "during"), pidOf(run, "after")]);

    await profile.postgres.stop();
    const leasesEnd = Date.now() + timing.leaseMs;
    openDuring();
    await until(() => messages.some(({ jobId, msg }) => jobId && msg.startsWith("cannot reach the database")));
    await until(() => Date.now() > leasesEnd);
    profile.postgres = await startPostgres(profile.folder, profile.postgres.port);
    await until(() => messages.some(({ msg }) => msg === "the database is back"));
    openAfter();
    await ended(run);
    expect([await attemptStates(run, "during"), await attemptStates(run, "after")]).toEqual([
      ["succeeded"],
      ["succeeded"],
    ]);
  });

  it("does not hold a job for ever when the database keeps refusing its result", async () => {
    const { submit, addWorker, ended, attemptStates } = await workingFarm(profile, { timing: SHORT_LEASE });
    const { db } = profile;
    await db.$executeRaw`ALTER TABLE attempts ADD CONSTRAINT refuse CHECK (number > 1 OR state <> 'succeeded') NOT VALID`;
    onTestFinished(() => db.$executeRaw`ALTER TABLE attempts DROP CONSTRAINT refuse`);
    await addWorker({ slots: 1 });
    const run = await submit([job("a")]);
    await ended(run);
    expect(await attemptStates(run, "a")).toEqual(["lost", "succeeded"]);
  });

  it("counts no attempt while S3 is down, even when the stage blames the input", async () => {
    let refusals = 4;
    const s3 = createServer((request, response) => {
      request.resume().on("end", () => response.writeHead(refusals-- > 0 ? 503 : 200).end());
    }).listen(0, "127.0.0.1");
    await once(s3, "listening");
    onTestFinished(() => {
      s3.close();
      vi.unstubAllEnvs();
    });
    vi.stubEnv("AWS_ENDPOINT_URL", `http://127.0.0.1:${s3.address().port}`);
    for (const name of ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_MAX_ATTEMPTS"]) vi.stubEnv(name, "1");

    const { submit, addWorker, ended, attemptStates } = await workingFarm(profile);
    await addWorker({ storageUrl: "s3://bucket" });
    const run = await submit([job("a", [], { stage: "blame" })]);
    await ended(run);
    expect(await attemptStates(run, "a")).toEqual(["returned", "returned", "returned", "returned", "succeeded"]);
  });
});
