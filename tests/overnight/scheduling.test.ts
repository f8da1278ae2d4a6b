import path from "node:path";
import { expect, it } from "vitest";
import { describeWith } from "../support/needs.ts";
import { until } from "../support/until.ts";
import { olderBuild } from "./testing/builds.ts";
import { completionsWhileWaiting, queueShots } from "./testing/fair-shares.ts";
import { cameraAt, shot } from "./testing/shots.ts";
import { NEEDS, useServers } from "./testing/use-servers.ts";

const workersOf = (attempts) => [...new Set(attempts.map(({ worker }) => worker))];

describeWith(NEEDS, "a farm", () => {
  const { newFarm } = useServers();

  it("runs each job of twenty identical submissions once", async () => {
    const farm = await newFarm();
    await Promise.all([farm.startWorker("ada", { slots: 2 }), farm.startWorker("bob", { slots: 2 })]);
    const runs = await Promise.all(Array.from({ length: 20 }, () => farm.submit(shot("same"))));
    expect(new Set(runs.map(({ id }) => id)).size).toBe(20);
    for (const run of runs)
      expect(await farm.ended(run)).toMatchObject({ state: "succeeded", progress: { fraction: 1 } });

    const attempts = await farm.sql("SELECT job_id FROM attempts");
    expect(attempts.map(({ job_id }) => job_id).sort()).toEqual((await farm.jobs(runs[0])).map(({ id }) => id).sort());
  });

  it("does not strand a run that attaches to a shared job as it finishes", async () => {
    const farm = await newFarm({ holds: true });
    const hold = farm.hold("fans");
    await farm.startWorker("ada");
    const first = await farm.submit(shot("first"));
    await hold.caught();

    // A post writes its revision last. So this stops it with the job seen as running, and its links not yet committed.
    const blocker = await farm.pool.connect();
    let posting;
    try {
      await blocker.query("BEGIN; LOCK TABLE revisions IN SHARE MODE");
      posting = farm.submit(shot("late", { camera: cameraAt(3) }));
      const hasLinked = `
        SELECT FROM pg_locks waiting JOIN pg_locks held USING (pid)
        WHERE NOT waiting.granted AND held.relation = 'run_jobs'::regclass AND held.mode = 'RowExclusiveLock'`;
      await until("the post has linked its jobs, and waits", async () => (await farm.sql(hasLinked))[0]);
      hold.release();
      await hold.finished();
      const hasReported = `
        SELECT WHERE (SELECT count(*) FROM pg_locks WHERE NOT granted) > 1
          OR EXISTS (SELECT FROM jobs WHERE stage = 'simulate' AND state = 'succeeded')`;
      await until("the worker has committed the job, or waits to", async () => (await farm.sql(hasReported))[0]);
    } finally {
      blocker.release(true);
    }

    const late = await posting;
    for (const run of [first, late]) expect((await farm.ended(run)).state).toBe("succeeded");
    expect(await farm.job(late, "simulate/fans")).toMatchObject({ cached: false, attempts: 1 });
  });

  it("tells a client to try again when a post loses its connection to a database that is already back", async () => {
    const farm = await newFarm();
    const blocker = await farm.pool.connect();
    try {
      await blocker.query("BEGIN; LOCK TABLE revisions IN SHARE MODE");
      const refused = farm.submit(shot("cut-off"), "key").catch((error) => error);
      const cutOff = "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted";
      await until("the post has been cut off", async () => (await farm.sql(cutOff))[0]);
      expect((await refused).status).toBe(503);
    } finally {
      blocker.release(true);
    }
    const { id } = await farm.submit(shot("cut-off"), "key");
    expect(await farm.sql("SELECT id FROM runs")).toEqual([{ id }]);
  });

  it("starts another show's shot within two completions of 104 queued, and then starves neither", async () => {
    const farm = await newFarm();
    const backlog = await queueShots(farm, "big", 104);
    await Promise.all([farm.startWorker("ada"), farm.startWorker("bob")]);
    await farm.ended(backlog[0]);

    const urgent = await farm.submit(shot("urgent", { show: "small" }));
    const accepted = await farm.now();
    expect((await farm.ended(urgent)).state).toBe("succeeded");
    const [beforeItsStart] = await completionsWhileWaiting(farm, "small", accepted);
    expect(beforeItsStart).toBeLessThanOrEqual(2);

    const flood = await queueShots(farm, "small", 40);
    const flooded = await farm.now();
    const completed = "SELECT FROM attempts WHERE finished_at > $1 OFFSET 60";
    await until("sixty more jobs have been completed", async () => (await farm.sql(completed, flooded))[0]);
    const waits = {
      big: await completionsWhileWaiting(farm, "big", accepted),
      small: await completionsWhileWaiting(farm, "small", flooded),
    };
    for (const run of [backlog.at(-1), flood.at(-1)]) {
      expect((await farm.get(`/runs/${run.id}`)).finishedAt, "each show had work waiting throughout").toBeNull();
    }
    // Each worker may end the job that it has, and then both may choose the other show at the same moment.
    for (const show of ["big", "small"]) expect(Math.max(...waits[show]), show).toBeLessThanOrEqual(4);
  });

  it("keeps a drain through a restart of the worker and of the API", async () => {
    const farm = await newFarm();
    await farm.startWorker("ada");
    await farm.post("/workers/ada/drain", { reason: "new fans" });
    await Promise.all([farm.stop("ada", "SIGKILL"), farm.stop("api", "SIGKILL")]);
    await Promise.all([farm.startWorker("ada"), farm.startApi()]);
    expect((await farm.get("/workers")).items).toMatchObject([{ name: "ada", state: "drained", reason: "new fans" }]);

    // Ada is alone with the shot for as long as Bob takes to start.
    const passedOver = await farm.submit(shot("passed-over"));
    await farm.startWorker("bob");
    await farm.ended(passedOver);
    expect(workersOf(await farm.attempts(passedOver))).toEqual(["bob"]);

    await farm.stop("bob");
    const waiting = await farm.submit(shot("waiting", { seed: 1 }));
    expect((await farm.job(waiting, "simulate/fans")).waitingFor).toMatch(/drained/);
    await farm.post("/workers/ada/undrain");
    expect((await farm.ended(waiting)).state).toBe("succeeded");
    expect(workersOf(await farm.attempts(waiting, "simulate/fans"))).toEqual(["ada"]);
  });

  it("never gives a job to a worker with an older version of its stage", async () => {
    const farm = await newFarm();
    await farm.startWorker("old", { cli: olderBuild(path.join(farm.directory, "older")) });
    const reachesLod = (run) =>
      until("lod is ready", async () => (await farm.job(run, "lod/fans")).state !== "waiting");
    const first = await farm.submit(shot("first"));
    await reachesLod(first);
    // To get to a later shot's job, the worker has to pass over the first one's.
    const second = await farm.submit(shot("second", { seed: 1 }));
    await reachesLod(second);
    expect(await farm.job(first, "lod/fans")).toMatchObject({
      state: "ready",
      attempts: 0,
      waitingFor: expect.stringContaining("version"),
    });

    await farm.startWorker("new");
    for (const run of [first, second]) {
      expect((await farm.ended(run)).state).toBe("succeeded");
      expect(workersOf(await farm.attempts(run, "simulate/fans"))).toEqual(["old"]);
      expect(workersOf(await farm.attempts(run, "lod/fans"))).toEqual(["new"]);
    }
  });
});
