import { setTimeout as sleep } from "node:timers/promises";

import { expect, it } from "vitest";
import { describeWith } from "../support/needs.ts";
import { isDead } from "../support/processes.ts";
import { until } from "../support/until.ts";
import { layer, shot } from "./testing/shots.ts";
import { NEEDS, useServers } from "./testing/use-servers.ts";

/** As the docs state it. */
const LEASE_MS = 10_000;

const SIMULATE = "simulate/fans";

describeWith(NEEDS, "a busy stage", () => {
  const { newFarm } = useServers();

  /** A farm whose one worker, ada, is spinning in the shot's `simulate`. */
  async function busyFarm(spec = shot("busy")) {
    const farm = await newFarm({ holds: true });
    const hold = farm.hold("fans");
    await farm.startWorker("ada");
    const run = await farm.submit(spec);
    const pid = await hold.caught();
    const story = async () => (await farm.attempts(run, SIMULATE)).map(({ worker, state }) => `${worker} ${state}`);
    return { farm, hold, run, pid, story };
  }

  /** Of the one running job, by the database's clock. */
  async function leaseEnd(farm) {
    return (await farm.sql("SELECT due_at FROM jobs WHERE state = 'running'"))[0].due_at;
  }

  async function renewed(farm) {
    const before = await leaseEnd(farm);
    await until("the lease has been renewed", async () => (await leaseEnd(farm)) > before);
  }

  /** Ada has one slot, so a shot that she finishes also shows that she has said all she will of the job before. */
  async function hearAdaOut(farm) {
    const next = await farm.submit(shot("next", { layers: [layer("guards")] }));
    expect((await farm.ended(next)).state).toBe("succeeded");
  }

  async function expectCancelledForGood(farm, run) {
    await hearAdaOut(farm);
    expect((await farm.get(`/runs/${run.id}`)).state).toBe("cancelled");
    const { id } = await farm.job(run, SIMULATE);
    expect(await farm.sql("SELECT state, outputs FROM jobs WHERE id = $1", id)).toEqual([
      { state: "cancelled", outputs: null },
    ]);
    for (const name of ["lod/fans", "render-manifest"]) {
      expect(await farm.job(run, name)).toMatchObject({ state: "cancelled", attempts: 0 });
    }
  }

  it("dies with its killed worker, and runs on another", async () => {
    const { farm, hold, run, pid, story } = await busyFarm();
    await farm.startWorker("bob");
    await farm.stop("ada", "SIGKILL");
    await hold.caught(2);
    expect(isDead(pid)).toBe(true);
    hold.release();
    expect((await farm.ended(run)).state).toBe("succeeded");
    expect(await story()).toEqual(["ada lost", "bob succeeded"]);
  });

  it("cannot commit from a worker that thaws while another has its job", async () => {
    const { farm, hold, run, story } = await busyFarm();
    farm.signal("ada", "SIGSTOP");
    await farm.startWorker("bob");
    const bobs = await hold.caught(2);
    // So only Ada's copy finishes.
    process.kill(bobs, "SIGSTOP");
    try {
      hold.release();
      await hold.finished();
      farm.signal("ada", "SIGCONT");
      await hearAdaOut(farm);
      expect(await story()).toEqual(["ada lost", "bob running"]);
    } finally {
      process.kill(bobs, "SIGCONT");
    }
    expect((await farm.ended(run)).state).toBe("succeeded");
    expect(await story()).toEqual(["ada lost", "bob succeeded"]);
  });

  it("runs once though it takes three leases, with another worker free", async () => {
    const { farm, hold, run, pid, story } = await busyFarm();
    await Promise.all([farm.startWorker("bob"), sleep(3 * LEASE_MS)]);
    hold.release();
    expect((await farm.ended(run)).state).toBe("succeeded");
    expect(await story()).toEqual(["ada succeeded"]);
    expect(hold.pids()).toEqual([pid]);
  });

  it("is killed by a cancel, and commits nothing", async () => {
    const { farm, run, pid, story } = await busyFarm();
    await farm.post(`/runs/${run.id}/cancel`);
    await until("the stage process has gone", () => isDead(pid));
    await expectCancelledForGood(farm, run);
    expect(await story()).toEqual(["ada cancelled"]);
  });

  it("commits nothing if it finishes before its worker hears of the cancel", async () => {
    const { farm, hold, run, story } = await busyFarm();
    farm.signal("ada", "SIGSTOP");
    await farm.post(`/runs/${run.id}/cancel`);
    hold.release();
    await hold.finished();
    farm.signal("ada", "SIGCONT");
    await expectCancelledForGood(farm, run);
    expect(await story()).toEqual(["ada cancelled"]);
  });

  it("is killed by a cancel after its worker and the API have restarted", async () => {
    const { farm, hold, run, story } = await busyFarm();
    await Promise.all([farm.stop("ada", "SIGKILL"), farm.stop("api", "SIGKILL")]);
    await Promise.all([farm.startWorker("ada"), farm.startApi()]);
    await hold.caught(2);
    await farm.post(`/runs/${run.id}/cancel`);
    await until("both stage processes have gone", () => hold.pids().every(isDead));
    await expectCancelledForGood(farm, run);
    expect(await story()).toEqual(["ada lost", "ada cancelled"]);
  });

  it("goes on for another run that shares it, when one is cancelled", async () => {
    const { farm, hold, run, story } = await busyFarm();
    const other = await farm.submit(shot("other"));
    await farm.post(`/runs/${run.id}/cancel`);
    await renewed(farm);
    hold.release();
    expect((await farm.ended(other)).state).toBe("succeeded");
    expect((await farm.get(`/runs/${run.id}`)).state).toBe("cancelled");
    expect(await story()).toEqual(["ada succeeded"]);
  });

  it("is named by its run when it keeps crashing, and a retry keeps the finished work", async () => {
    const { farm, hold, run, story } = await busyFarm(shot("crash", { layers: [layer("guards"), layer("fans")] }));
    expect((await farm.job(run, "lod/fans")).waitingFor).toContain(SIMULATE);
    for (const nth of [1, 2, 3]) process.kill(await hold.caught(nth), "SIGKILL");
    const failed = await farm.ended(run);
    expect(failed).toMatchObject({
      state: "failed",
      failure: { job: SIMULATE, error: expect.stringContaining("SIGKILL") },
    });
    const finished = (await farm.jobs(run)).filter((job) => job.state === "succeeded");
    expect(finished.map((job) => job.name)).toContain("simulate/guards");

    hold.release();
    const retried = await farm.post(`/runs/${run.id}/retry`);
    expect(retried).toMatchObject({ id: run.id, failure: null, finishedAt: null });
    expect(retried.progress.done).toBe(finished.length);
    expect(await farm.ended(run)).toMatchObject({ state: "succeeded", progress: { fraction: 1 } });
    expect(await story()).toEqual(["ada failed", "ada failed", "ada failed", "ada succeeded"]);
    expect((await farm.jobs(run)).filter((job) => job.attempts !== 1).map((job) => job.name)).toEqual([SIMULATE]);
    expect(Object.keys(await farm.files(run))).toContain("scene.usda");
  });
});
