import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { openStore } from "@crowdfarm/storage";
import { pino } from "pino";
import { describe, expect, it } from "vitest";
import { isDead } from "../support/processes.ts";
import { until } from "../support/until.ts";
import { DIAMOND, job } from "./testing/graphs.ts";
import { describeProfiles, useProfile } from "./testing/profiles.ts";
import { versions } from "./testing/toy-worker.ts";
import { BRISK, workingFarm } from "./testing/working-farm.ts";

describeProfiles((profile) => {
  it("runs each job of twenty identical submissions once, woken by tickets alone", async () => {
    const { farm, submit, addWorker, ended, textOf } = await workingFarm(profile, { timing: { lookMs: 3_600_000 } });
    await addWorker({ slots: 1 });
    await addWorker({ slots: 1 });
    const runs = await Promise.all(Array.from({ length: 20 }, () => submit(DIAMOND)));
    for (const run of runs) expect((await ended(run)).state).toBe("succeeded");
    expect(await textOf(runs[19], "d")).toBe("d(b(a()) c(a()))");
    expect((await farm.listJobs(runs[0].id)).items.map(({ attempts }) => attempts)).toEqual([1, 1, 1, 1]);
  });

  it("has a full worker pass its ticket on to an idle one", async () => {
    const { submit, addWorker, gated, ended, pidOf } = await workingFarm(profile, {
      timing: { ...BRISK, lookMs: 3_600_000 },
    });
    // Each listens for one ticket at a time, so the full one is asked for one of the two jobs.
    await addWorker({ slots: 1 });
    await pidOf(await submit([gated("busy")[0]]), "busy");
    await addWorker({ slots: 1 });
    for (const name of ["a", "b"]) expect((await ended(await submit([job(name)]))).state).toBe("succeeded");
  });

  it("loses one attempt to a crash, and keeps its last words", async () => {
    const { submit, addWorker, gated, ended, attemptStates, logOf } = await workingFarm(profile);
    await addWorker();
    const run = await submit([gated("a", [], { stage: "crashOnce" })[0]]);
    expect((await ended(run)).state).toBe("succeeded");
    expect(await attemptStates(run, "a")).toEqual(["failed", "succeeded"]);
    expect(await logOf(run, "a")).toContain("last words");
  });

  it("fails bad input at once, and kills the busy job that nobody wants any more", async () => {
    const { submit, addWorker, gated, ended, attemptStates, pidOf } = await workingFarm(profile);
    await addWorker();
    const [first, open] = gated("first");
    const run = await submit([gated("busy")[0], first, job("bad", ["first"], { stage: "refuse" })]);
    const pid = await pidOf(run, "busy");
    open();
    expect((await ended(run)).failure).toEqual({ job: "bad", error: '"knight" has no clip "Cheers".' });
    expect(await attemptStates(run, "bad")).toEqual(["failed"]);
    await until(() => isDead(pid));
    expect(await attemptStates(run, "busy")).toEqual(["cancelled"]);
  });

  it("leaves a job to the worker that has its version, memory and tag", async () => {
    const { farm, submit, addWorker, ended } = await workingFarm(profile);
    await addWorker({ name: "old", memoryMb: 100 });
    const needs = { newer: { version: "2" }, large: { memoryMb: 101 }, tagged: { tag: "gpu" } };
    const run = await submit(Object.entries(needs).map(([name, need]) => job(name, [], need)));
    expect((await farm.listJobs(run.id)).items.map(({ waitingFor }) => waitingFor)).toEqual([
      "no worker has version 2 of join",
      "no worker has 101 MB of memory",
      'no worker has tag "gpu"',
    ]);
    await ended(await submit([job("behind them")]));

    await addWorker({ name: "new", slots: 1, tags: ["gpu"], versions: [...versions("1"), ...versions("2")] });
    await ended(run);
    const byNew = { state: "succeeded", worker: "new", attempts: 1, waitingFor: null };
    expect((await farm.listJobs(run.id)).items).toMatchObject([byNew, byNew, byNew]);
  });

  it("when stopped, lets a job finish within the grace, and hands back one that does not", async () => {
    const { submit, addWorker, gated, ended, attemptStates, pidOf } = await workingFarm(profile);
    const worker = await addWorker();
    const [[quick, openQuick], [slow, openSlow]] = [gated("quick"), gated("slow")];
    const run = await submit([quick, slow, job("next", ["quick"])]);
    const pids = [await pidOf(run, "quick"), await pidOf(run, "slow")];
    const stopping = worker.stop({ graceMs: 600_000 });
    openQuick();
    await until(async () => (await attemptStates(run, "quick"))[0] === "succeeded");
    await Promise.all([stopping, worker.stop()]);
    expect(pids.map(isDead)).toEqual([true, true]);
    expect([await attemptStates(run, "slow"), await attemptStates(run, "next")]).toEqual([["returned"], []]);

    openSlow();
    await addWorker({ slots: 1 });
    expect((await ended(run)).state).toBe("succeeded");
  });
});

describe("stage processes", () => {
  const profile = useProfile("local");

  it("cannot lose a lease by being busy", async () => {
    const leaseMs = 700;
    const { submit, addWorker, gated, ended, attemptStates, pidOf, jobOf } = await workingFarm(profile, {
      timing: { ...BRISK, leaseMs },
    });
    await addWorker();
    const [busy, open] = gated("busy");
    const run = await submit([busy]);
    await pidOf(run, "busy");
    const { id, startedAt } = await jobOf(run, "busy");
    await until(async () => (await profile.db.job.findUnique({ where: { id } })).dueAt - startedAt > 4 * leaseMs);
    open();
    await ended(run);
    expect(await attemptStates(run, "busy")).toEqual(["succeeded"]);
  });

  it("give way to other work if the worker is told so, and not otherwise", async () => {
    for (const nice of [undefined, 12]) {
      const { submit, addWorker, gated, pidOf } = await workingFarm(profile);
      const worker = await addWorker({ nice });
      const pid = await pidOf(await submit([gated("busy")[0]]), "busy");
      const expected = Math.max(nice ?? -20, os.getPriority());
      expect(os.getPriority(pid)).toBe(expected);
      const group = `/proc/${pid}/autogroup`;
      if (existsSync(group)) expect(readFileSync(group, "utf8")).toMatch(` nice ${Math.max(expected, 0)}\n`);
      await worker.stop();
    }
  });

  it("are reused until they grow large, and each job is measured by itself", async () => {
    const { submit, addWorker, ended, pidOf, jobOf } = await workingFarm(profile);
    await addWorker({ slots: 1, recycleAboveMb: 300 });
    const grow = (megabytes) => ({ stage: "grow", params: { megabytes } });
    const run = await submit([job("a", [], grow(1)), job("b", ["a"]), job("c", ["b"], grow(300)), job("d", ["c"])]);
    await ended(run);
    const pids = await Promise.all([..."abcd"].map((name) => pidOf(run, name)));
    expect(pids.map((pid) => pid === pids[0])).toEqual([true, true, true, false]);
    const [a, b, c, d] = await Promise.all([..."abcd"].map((name) => jobOf(run, name)));
    expect(a.cpuMs).toBeGreaterThanOrEqual(100);
    expect(b.cpuMs).toBeLessThan(a.cpuMs);
    expect(c.peakMemoryMb - b.peakMemoryMb).toBeGreaterThan(250);
    expect(d.peakMemoryMb).toBeLessThan(300);
  });

  it("give a job's WebAssembly memory back before the next", async () => {
    const { submit, addWorker, ended, pidOf, jobOf } = await workingFarm(profile);
    await addWorker({ slots: 1 });
    const run = await submit([job("a", [], { stage: "borrow", params: { megabytes: 200 } }), job("b", ["a"])]);
    await ended(run);
    expect(await pidOf(run, "b")).toBe(await pidOf(run, "a"));
    expect((await jobOf(run, "a")).peakMemoryMb - (await jobOf(run, "b")).peakMemoryMb).toBeGreaterThan(150);
  });

  it("are stopped at their memory cap, which is final and reported as that", async () => {
    const { farm, submit, addWorker, gated, ended, jobOf } = await workingFarm(profile);
    await addWorker({ slots: 1 });
    const [greedy] = gated("greedy", [], { stage: "grow", memoryCapMb: 300 });
    const run = await submit([{ ...greedy, params: { ...greedy.params, megabytes: 300 } }]);
    expect((await ended(run)).failure.error).toMatch(
      /^It passed its memory cap of 300 MB.*farm\.stages\.grow\.memoryMb/,
    );
    const attempts = await farm.listAttempts((await jobOf(run, "greedy")).id);
    expect(attempts).toMatchObject([{ state: "failed", fault: "memory" }]);
    expect(attempts[0].peakMemoryMb).toBeGreaterThan(300);
  });

  it("are killed at their time-out, however busy, and tried again", async () => {
    const { farm, submit, addWorker, gated, ended, jobOf, pidOf } = await workingFarm(profile);
    await addWorker({ slots: 1 });
    const warm = await submit([job("warm")]);
    await ended(warm);
    const run = await submit([gated("hung", [], { timeoutSeconds: 1 })[0]]);
    expect((await ended(run)).failure.error).toMatch("It ran past its time-out of 1 s.");
    const attempts = await farm.listAttempts((await jobOf(run, "hung")).id);
    expect(attempts.map(({ fault }) => fault)).toEqual(["timeout", "timeout", "timeout"]);
    expect(isDead(await pidOf(warm, "warm"))).toBe(true);
  });

  it.each([
    ["missing", (file) => rmSync(file)],
    ["corrupt", (file) => writeFileSync(file, "rot")],
  ])("have a %s input made again", async (_, damage) => {
    const { farm, submit, addWorker, ended, textOf, attemptStates } = await workingFarm(profile);
    await addWorker({ slots: 1 });
    const first = await submit([job("a")]);
    await ended(first);
    const { sha256 } = (await farm.getOutputs(first.id, "a")).text;
    damage(path.join(profile.folder, "blobs", sha256.slice(0, 2), sha256));
    const run = await submit([job("a"), job("b", ["a"])]);
    await ended(run);
    expect(await textOf(run, "b")).toBe("b(a())");
    expect([await attemptStates(run, "a"), await attemptStates(run, "b")]).toEqual([
      ["succeeded", "succeeded"],
      ["returned", "succeeded"],
    ]);
  });

  it("take no job, and take no input for lost, while their storage lacks the farm's mark", async () => {
    const { farm, submit, addWorker, ended, attemptStates, jobOf } = await workingFarm(profile);
    const mount = path.join(profile.folder, "mount");
    const storageUrl = pathToFileURL(mount).href;
    const store = await openStore(storageUrl);
    await addWorker({ slots: 1, storageUrl, storageIsMarked: () => store.isMarked() });
    const first = await submit([job("a")]);
    expect([(await farm.listWorkers())[0].slots, (await jobOf(first, "a")).waitingFor]).toEqual([
      0,
      "every worker that can run it is stopping, or cannot use the farm's storage",
    ]);
    await store.mark();
    await ended(first);

    renameSync(mount, `${mount}.away`);
    const run = await submit([job("a"), job("b", ["a"])]);
    await until(async () => (await attemptStates(run, "b"))[0] === "returned");
    renameSync(`${mount}.away`, mount);
    await ended(run);
    expect([await attemptStates(run, "a"), await attemptStates(run, "b")]).toEqual([
      ["succeeded"],
      ["returned", "succeeded"],
    ]);
    for await (const { bytes } of store.list()) expect(["a()".length, "b(a())".length]).toContain(bytes);
  });

  it("do not run together beyond the worker's memory", async () => {
    const { submit, addWorker, ended, jobOf } = await workingFarm(profile);
    await addWorker({ slots: 2, memoryMb: 100 });
    const run = await submit([job("a", [], { memoryMb: 60 }), job("b", [], { memoryMb: 60 })]);
    await ended(run);
    expect((await jobOf(run, "b")).startedAt >= (await jobOf(run, "a")).finishedAt).toBe(true);
  });

  it("get three attempts at a fault, with its stack in the log and the ids in the worker's", async () => {
    const records = [];
    const log = pino({}, { write: (line) => records.push(JSON.parse(line)) });
    const { submit, addWorker, ended, attemptStates, logOf, jobOf } = await workingFarm(profile, { log });
    await addWorker();
    const run = await submit([job("a", [], { stage: "break" })]);
    expect((await ended(run)).failure).toEqual({ job: "a", error: "out of bounds" });
    expect(await attemptStates(run, "a")).toEqual(["failed", "failed", "failed"]);
    expect((await logOf(run, "a")).join("\n")).toMatch(/RangeError: out of bounds\n.*toy-stages/);
    const jobId = (await jobOf(run, "a")).id;
    expect(records.find(({ msg }) => msg === "job failed")).toMatchObject({ runIds: [run.id], jobId, attempt: 1 });
  });

  it("have a flood of log lines kept in order, and cut", async () => {
    const { submit, addWorker, ended, logOf } = await workingFarm(profile);
    await addWorker();
    const run = await submit([job("a", [], { stage: "chatter" })]);
    expect((await ended(run)).state).toBe("succeeded");
    const lines = await logOf(run, "a");
    expect(lines.slice(1, -1).every((line, n) => line.startsWith(`line ${n} `))).toBe(true);
    expect(lines.slice(10_000)).toEqual(["The log was cut after 10000 lines."]);
  });

  it("that cannot start fail the job, with the cause in its log", async () => {
    const { submit, addWorker, ended, logOf } = await workingFarm(profile);
    await addWorker({ stageEntry: `${profile.folder}/missing.js` });
    const run = await submit([job("a")]);
    expect((await ended(run)).failure.error).toMatch("exited with status 1");
    expect((await logOf(run, "a")).join("\n")).toMatch("Cannot find module");
  });
});
