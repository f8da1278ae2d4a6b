import { InputError } from "@crowdfarm/common";
import { RunStateError } from "@crowdfarm/farm";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { byHand, outputsOf } from "./testing/by-hand.ts";
import { DIAMOND, job } from "./testing/graphs.ts";
import { describeProfiles } from "./testing/profiles.ts";

const BAD_INPUT = { fault: "input", error: "no such clip" };
const lost = (name) => ({ sha256: outputsOf(name)[name].sha256, error: "It is gone." });

describeProfiles((profile) => {
  describe("cancel", () => {
    it("stops the run's own jobs, and harms no run that shares the others", async () => {
      const { farm, submit, start, control, states, attemptStates } = byHand(profile.db);
      const run = await submit([job("own"), job("shared"), job("z", ["own", "shared"])]);
      const other = await submit([job("shared")]);
      const [own, shared] = [await start(run, "own"), await start(run, "shared")];
      const cancelled = await control("cancel", run);
      expect(cancelled).toMatchObject({ state: "cancelled", finishedAt: expect.any(Date) });
      expect(await control("cancel", run)).toEqual(cancelled);
      expect(await states(run)).toEqual({ own: "cancelled", shared: "running", z: "cancelled" });
      expect([await farm.renewLease(own), await farm.finish(own, {})]).toEqual([false, false]);
      expect(await attemptStates(own)).toEqual(["cancelled"]);
      expect(await farm.finish(shared, {})).toBe(true);
      expect([(await farm.getRun(other.id)).state, await farm.getRun(run.id)]).toEqual(["succeeded", cancelled]);
    });

    it("fences out the old attempt even when a retry follows before its worker has heard", async () => {
      const { farm, submit, start, control } = byHand(profile.db);
      const run = await submit([job("a")]);
      const old = await start(run, "a");
      await control("cancel", run);
      await control("retry", run);
      const current = await start(run, "a");
      expect([await farm.finish(old, {}), await farm.finish(current, {})]).toEqual([false, true]);
    });
  });

  describe("retry", () => {
    it("failed → running, with its finished work and a clean record", async () => {
      const { farm, submit, start, complete, control, states } = byHand(profile.db);
      const run = await submit(DIAMOND);
      await complete(run, "a", "c");
      await farm.fail(await start(run, "b"), BAD_INPUT);
      const revived = { id: run.id, state: "running", failure: null, finishedAt: null, progress: { done: 2 } };
      expect(await control("retry", run)).toMatchObject(revived);
      expect(await states(run)).toEqual({ a: "succeeded", b: "ready", c: "succeeded", d: "waiting" });
      expect((await farm.getJob(run.id, { name: "b" })).error).toBeNull();
      await complete(run, "b", "d");
      expect((await farm.getRun(run.id)).state).toBe("succeeded");
    });

    it("cancelled → succeeded, when another run has done the work since", async () => {
      const { submit, complete, control } = byHand(profile.db);
      const run = await submit([job("a")]);
      await control("cancel", run);
      await complete(await submit([job("a")]), "a");
      expect(await control("retry", run)).toMatchObject({ state: "succeeded", progress: { done: 1 } });
    });
  });

  describe("pause", () => {
    it("hands back the run's own jobs and holds them until it resumes, while shared ones go on", async () => {
      const { farm, submit, start, control, attemptStates, addProcess, tickets } = byHand(profile.db);
      const worker = await addProcess();
      const run = await submit([job("own"), job("shared"), job("z", ["shared"])]);
      await submit([job("shared")]);
      const [own, shared] = [await start(run, "own"), await start(run, "shared")];
      expect((await control("pause", run)).state).toBe("paused");
      expect([await attemptStates(own), await farm.finish(shared, {})]).toEqual([["returned"], true]);
      expect(await worker.next()).toBeUndefined();
      expect((await farm.getJob(run.id, { name: "z" })).waitingFor).toBe("its run is paused");

      tickets.length = 0;
      expect(await control("resume", run)).toMatchObject({ state: "running", progress: { done: 1 } });
      expect(tickets).toHaveLength(2);
      expect(await worker.next()).toMatchObject({ jobId: own.jobId, attempt: 2 });
    });

    it("resumes a run that never started as queued", async () => {
      const { submit, control } = byHand(profile.db);
      const run = await submit([job("a")]);
      await control("pause", run);
      expect(await control("resume", run)).toMatchObject({ state: "queued", startedAt: null });
    });
  });

  it("refuses a control that the run's state forbids, or that is for another show's run", async () => {
    const { farm, submit, complete, control } = byHand(profile.db);
    const run = await submit([job("a")]);
    await expect(control("setPriority", run, 101)).rejects.toThrow(InputError);
    await expect(control("cancel", { ...run, show: "other" })).rejects.toThrow("has no run");
    await complete(run, "a");
    for (const verb of ["cancel", "retry", "pause", "resume"]) {
      await expect(control(verb, run)).rejects.toThrow(RunStateError);
    }
    expect((await farm.getRun(run.id)).state).toBe("succeeded");
  });

  describe("a lost blob", () => {
    it("has its maker run again, and holds all that need it", async () => {
      const { farm, submit, start, complete, states, attemptStates } = byHand(profile.db);
      const [done, run] = [await submit([job("a")]), await submit(DIAMOND)];
      await complete(run, "a");
      const b = await start(run, "b");
      await farm.reportLostBlob(b, lost("a"));
      expect(await states(run)).toEqual({ a: "ready", b: "waiting", c: "waiting", d: "waiting" });
      expect([(await farm.getRun(run.id)).progress.done, await attemptStates(b)]).toEqual([0, ["returned"]]);
      expect([(await farm.getRun(done.id)).state, await farm.getOutputs(done.id, "a")]).toEqual([
        "succeeded",
        outputsOf("a"),
      ]);
      await complete(run, "a", "b", "c", "d");
      expect(await farm.getRun(run.id)).toMatchObject({ state: "succeeded", progress: { done: 4 } });
    });

    it("is made once for two jobs that miss it together, at no fault of theirs", async () => {
      const { farm, submit, start, complete, states } = byHand(profile.db);
      const run = await submit(DIAMOND);
      await complete(run, "a");
      const readers = [await start(run, "b"), await start(run, "c")];
      await Promise.all(readers.map((reader) => farm.reportLostBlob(reader, lost("a"))));
      await complete(run, "a");
      expect(await states(run)).toEqual({ a: "succeeded", b: "ready", c: "ready", d: "waiting" });
    });

    it("fails its reader in the end when storage keeps losing it", async () => {
      const { farm, submit, start, complete } = byHand(profile.db);
      const run = await submit([job("a"), job("b", ["a"])]);
      for (let round = 0; round < 4; round++) {
        await complete(run, "a");
        await farm.reportLostBlob(await start(run, "b"), lost("a"));
      }
      expect((await farm.getRun(run.id)).failure).toEqual({ job: "b", error: "It is gone." });
    });

    it("fails its reader at once when no job made it", async () => {
      const { farm, submit, start } = byHand(profile.db);
      const run = await submit([job("a")]);
      await farm.reportLostBlob(await start(run, "a"), lost("upload"));
      expect((await farm.getRun(run.id)).failure.error).toMatch("crowdfarm upload");
    });

    it("is still an upload when a later job passes it on", async () => {
      const { farm, submit, start, complete } = byHand(profile.db);
      const run = await submit([job("a"), job("b", ["a"])]);
      await complete(run, "a");
      await farm.finish(await start(run, "b"), outputsOf("upload"));
      for (const name of ["a", "upload"]) await farm.repair(run.id, lost(name).sha256);
      await farm.reportLostBlob(await start(run, "a"), lost("upload"));
      expect((await farm.getRun(run.id)).failure.error).toMatch("crowdfarm upload");
    });

    it("succeeded → running, for a run that has lost a result", async () => {
      const { farm, submit, complete, states } = byHand(profile.db);
      const [run, twin] = [await submit(DIAMOND), await submit(DIAMOND)];
      await complete(run, "a", "b", "c", "d");
      expect(await farm.repair(run.id, lost("upload").sha256)).toBe(false);
      for (const { id } of [run, twin]) expect(await farm.repair(id, lost("c").sha256)).toBe(true);
      expect(await farm.getRun(twin.id)).toMatchObject({ state: "running", finishedAt: null, progress: { done: 3 } });
      expect((await states(run)).c).toBe("ready");
      await complete(run, "c");
      for (const { id } of [run, twin]) expect((await farm.getRun(id)).state).toBe("succeeded");
    });
  });

  // PGlite runs the same statements, only slower.
  if (profile.kind === "local") return;

  it("keeps its invariants through any order of events, and then finishes every run", async () => {
    const GRAPHS = [DIAMOND, DIAMOND.slice(0, 2), [job("a"), job("c", ["a"]), job("e", ["c"])], [job("f")]];
    const EVENTS = [
      "submit",
      "claim",
      "claim",
      "finish",
      "finish",
      "refuse",
      "fault",
      "handBack",
      "lose",
      "repair",
      "cancel",
      "retry",
      "pause",
      "resume",
    ];
    const events = fc.array(fc.tuple(fc.constantFrom(...EVENTS), fc.nat(99)), { minLength: 40, maxLength: 40 });
    for (const sequence of fc.sample(events, { numRuns: 8, seed: 3 })) {
      const { farm, show, submit, control, addProcess } = byHand(profile.db, { backOffMs: 0 });
      const worker = await addProcess();
      const [runs, claims] = [[await submit(DIAMOND)], []];
      const forbidden = (error) => expect(error).toBeInstanceOf(RunStateError);
      const finish = (claim) => farm.finish(claim, outputsOf(claim.params.text));
      for (const [event, n] of sequence) {
        const [run, claim] = [runs[n % runs.length], claims.at(-1 - (n % 2))];
        if (event === "submit") runs.push(await submit(GRAPHS[n % GRAPHS.length]));
        else if (event === "claim") claims.push(...[await worker.next()].filter(Boolean));
        else if (event === "repair") await farm.repair(run.id, lost("abc"[n % 3]).sha256);
        else if (["cancel", "retry", "pause", "resume"].includes(event)) await control(event, run).catch(forbidden);
        else if (!claim) continue;
        else if (event === "finish") await finish(claim);
        else if (event === "handBack") await farm.handBack(claim, "stopped");
        else if (event === "lose") await farm.reportLostBlob(claim, lost("a"));
        else await farm.fail(claim, { fault: event === "refuse" ? "input" : "machine", error: "no" });
        await expectInvariants(profile.db, show);
      }
      for (const claim of claims) await finish(claim);
      for (const run of runs) for (const verb of ["resume", "retry"]) await control(verb, run).catch(forbidden);
      for (let claim = await worker.next(); claim; claim = await worker.next()) await finish(claim);
      for (const run of runs) expect((await farm.getRun(run.id)).state).toBe("succeeded");
      await farm.signOff(worker);
    }
  });
});

async function expectInvariants(db, show) {
  const jobs = await db.job.findMany({
    where: { show },
    include: { runs: { include: { run: true } }, attempts: true },
  });
  const states = new Map(jobs.map(({ id, state }) => [id, state]));
  const edges = await db.edge.findMany({ where: { jobId: { in: [...states.keys()] } } });
  expect(edges.length).toBeGreaterThan(0);
  for (const edge of edges) expect(edge.ready).toBe(states.get(edge.inputId) === "succeeded");
  for (const job of jobs) {
    const inputs = edges.filter(({ jobId }) => jobId === job.id);
    const live = job.runs.map(({ run }) => run).filter((run) => !run.finishedAt);
    const isOpen = ["waiting", "ready", "running"].includes(job.state);
    expect(isOpen).toBe(live.length > 0 && job.state !== "succeeded");
    expect(job.attempts.filter(({ state }) => state === "running")).toHaveLength(job.state === "running" ? 1 : 0);
    if (job.state === "running") expect(live.some(({ state }) => state !== "paused")).toBe(true);
    else if (isOpen) expect(job.state).toBe(inputs.every(({ ready }) => ready) ? "ready" : "waiting");
  }
  for (const run of await db.run.findMany({
    where: { show, finishedAt: null },
    include: { jobs: { include: { job: true } } },
  })) {
    expect(run.done).toBe(run.jobs.filter(({ job }) => job.state === "succeeded").length);
    expect(run.done).toBeLessThan(run.total);
  }
}
