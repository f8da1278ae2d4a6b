import { InputError } from "@crowdfarm/common";
import { keyGraph } from "@crowdfarm/farm";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { until } from "../support/until.ts";
import { byHand, outputsOf } from "./testing/by-hand.ts";
import { DIAMOND, job, newShow } from "./testing/graphs.ts";
import { describeProfiles } from "./testing/profiles.ts";

const BAD_INPUT = { fault: "input", error: "no such clip" };
const BAD_MACHINE = { fault: "machine", error: "disk full" };

describeProfiles((profile) => {
  describe("submit", () => {
    it("new → ready for jobs with no inputs, and waiting for the rest", async () => {
      const { submit, states, tickets } = byHand(profile.db);
      const run = await submit(DIAMOND);
      expect(run).toMatchObject({ state: "queued", progress: { done: 0, total: 4, fraction: 0 }, startedAt: null });
      expect(await states(run)).toEqual({ a: "ready", b: "waiting", c: "waiting", d: "waiting" });
      expect(tickets).toHaveLength(1);
    });

    it("reuses what has succeeded in its show, as the preview said it would", async () => {
      const { farm, show, submit, complete } = byHand(profile.db);
      const first = await submit(DIAMOND);
      await complete(first, "a", "b", "c", "d");
      expect(await submit(DIAMOND)).toMatchObject({ state: "succeeded", progress: { fraction: 1 } });

      const changed = DIAMOND.with(2, job("c", ["a"], { params: { text: "other" } }));
      const before = await profile.db.job.count();
      const [preview] = await farm.preview([{ graph: keyGraph(show, changed), after: first.id }]);
      expect(await profile.db.job.count()).toBe(before);
      expect(preview.map(({ why }) => why)).toEqual([
        null,
        null,
        "its parameters changed: text",
        'its inputs changed: "c"',
      ]);
      expect((await farm.listJobs((await submit(changed)).id)).items).toMatchObject(
        preview.map(({ why, ...job }) => job),
      );
      expect((await farm.preview([{ graph: keyGraph(newShow(), DIAMOND) }]))[0].some(({ cached }) => cached)).toBe(
        false,
      );
    });

    it("makes one job of two names, and counts both", async () => {
      const { farm, submit, complete, tickets } = byHand(profile.db);
      const run = await submit([job("a"), { ...job("a"), name: "twin" }, job("z", ["a", "twin"])]);
      expect(tickets).toHaveLength(1);
      await complete(run, "a");
      expect((await farm.getRun(run.id)).progress.done).toBe(2);
      await complete(run, "z");
      expect((await farm.getRun(run.id)).state).toBe("succeeded");
    });

    it("leaves and queues nothing when the caller's transaction fails", async () => {
      const { farm, show, tickets } = byHand(profile.db);
      const failing = farm.transaction(show, async (tx) => {
        await tx.submit(DIAMOND);
        throw new InputError("stale revision");
      });
      await expect(failing).rejects.toThrow(InputError);
      expect([(await farm.listRuns({ show })).items, tickets]).toEqual([[], []]);
      expect(await profile.db.job.count({ where: { show } })).toBe(0);
    });

    it("takes overlapping graphs in opposite orders at once", async () => {
      const { show, submit } = byHand(profile.db);
      const graph = Array.from({ length: 200 }, (_, n) => job(`job ${n}`));
      await Promise.all(Array.from({ length: 10 }, (_, n) => submit(n % 2 ? graph : graph.toReversed())));
      expect(await profile.db.job.count({ where: { show } })).toBe(200);
    });

    it("keeps any text in names, roles, parameters and outputs", async () => {
      const { submit, complete, claim } = byHand(profile.db);
      const names = ["__proto__", `é/"{a,b}"\\'; --😀`, "007"];
      const params = { text: "\0\ud800", large: 1e21 };
      const run = await submit([...names.map((name) => job(name)), job("z", names, { params })]);
      await complete(run, ...names);
      const { inputs, params: claimed } = await claim(run, "z");
      expect(claimed).toEqual(params);
      for (const name of names) expect(Object.keys(inputs[name])).toEqual([name]);
    });
  });

  describe("claim", () => {
    it("ready → running, for one claimant only, who can find the claim again", async () => {
      const { farm, submit, addProcess } = byHand(profile.db);
      const run = await submit(DIAMOND);
      const { name: worker, room } = await addProcess();
      const claimants = [..."wxyz"].map((claimId) => ({ worker, claimId }));
      const claims = await Promise.all(claimants.map((claimant) => farm.claimNext(claimant, room)));
      expect(claims.filter(Boolean)).toMatchObject([{ runIds: [run.id], params: { text: "a" }, inputs: {} }]);
      expect(await Promise.all(claimants.map((claimant) => farm.findClaim(claimant)))).toEqual(claims);
      expect(await farm.listAttempts(claims.find(Boolean).jobId)).toMatchObject([
        { number: 1, state: "running", worker },
      ]);
      expect(await farm.getRun(run.id)).toMatchObject({ state: "running", startedAt: expect.any(Date) });
      expect((await submit(DIAMOND)).state).toBe("running");
    });

    it("is refused for a job that is waiting", async () => {
      const { submit, claim } = byHand(profile.db);
      expect(await claim(await submit(DIAMOND), "b")).toBeUndefined();
    });
  });

  describe("finish", () => {
    it("running → succeeded; twice over, it releases nothing early and counts once", async () => {
      const { farm, submit, start, complete, states } = byHand(profile.db);
      const run = await submit(DIAMOND);
      await complete(run, "a");
      const b = await start(run, "b");
      expect(await farm.finish(b, outputsOf("first"))).toBe(true);
      expect(await farm.finish(b, outputsOf("second"))).toBe(false);
      expect(await states(run)).toEqual({ a: "succeeded", b: "succeeded", c: "ready", d: "waiting" });
      expect((await farm.getRun(run.id)).progress).toEqual({ done: 2, total: 4, fraction: 0.5 });
      expect(await farm.getOutputs(run.id, "b")).toEqual(outputsOf("first"));
      expect(await farm.getOutputs(run.id, "c")).toBeUndefined();
    });

    it("waiting → ready once, when all of a job's inputs finish at the same moment", async () => {
      const { farm, submit, start, states, tickets } = byHand(profile.db);
      const names = [..."abcdefgh"];
      const run = await submit([...names.map((name) => job(name)), job("z", names)]);
      const attempts = await Promise.all(names.map((name) => start(run, name)));
      await Promise.all(attempts.map((id) => farm.finish(id, {})));
      expect((await states(run)).z).toBe("ready");
      expect(tickets).toHaveLength(names.length + 1);
    });

    it("claims in the same commit what it has released, and wakes workers only for the rest", async () => {
      const { farm, submit, addProcess, states, tickets } = byHand(profile.db);
      const run = await submit(DIAMOND);
      const { name: worker, room, next: claim } = await addProcess();
      const a = await claim();
      const claimant = { worker, claimId: "second" };
      const { counted, next } = await farm.finishAndClaim(a, { outputs: outputsOf("a") }, claimant, room);
      expect([counted, next]).toMatchObject([true, { params: { text: "b" }, inputs: { a: outputsOf("a") } }]);
      expect(await farm.findClaim(claimant)).toEqual(next);
      expect(await states(run)).toEqual({ a: "succeeded", b: "running", c: "ready", d: "waiting" });
      expect(tickets.map(({ jobId }) => jobId)).toEqual([a.jobId, (await farm.getJob(run.id, { name: "c" })).id]);
    });

    it("claims nothing with it when another show's turn has come, or the best job does not fit", async () => {
      const { farm, submit, addProcess } = byHand(profile.db);
      await submit([job("a"), job("b"), job("large", [], { memoryMb: 900 }), job("small")]);
      const { name: worker, room, next: claim } = await addProcess();
      const [a, b] = [await claim(), await claim()];
      const finish = (id, free) =>
        farm.finishAndClaim(id, { outputs: {} }, { worker, claimId: "next" }, { ...room, ...free });
      expect(await finish(a, { isIdle: false, freeMemoryMb: 500 })).toEqual({ counted: true });
      await farm.submit(newShow(), [job("other")]);
      expect([await finish(b), await finish(b)]).toEqual([{ counted: true }, { counted: false }]);
    });

    it("strands no run that is attaching to the job at that moment", async () => {
      const { farm, show, submit, start, states } = byHand(profile.db);
      const a = await start(await submit([job("a")]), "a");
      let finishing = null;
      const late = await farm.transaction(show, async (tx) => {
        const run = await tx.submit([job("a"), job("late", ["a"])]);
        // The run has seen the job unfinished, and its edge is not yet visible to the finish that now comes.
        let hasFinished = false;
        finishing = farm.finish(a, {}).finally(() => {
          hasFinished = true;
        });
        const isBlocked = async () => (await tx.db.$queryRaw`SELECT 1 FROM pg_locks WHERE NOT granted`).length > 0;
        if (profile.postgres) await until(async () => hasFinished || (await isBlocked()));
        return run;
      });
      await finishing;
      expect(await states(late)).toEqual({ a: "succeeded", late: "ready" });
      expect((await farm.getRun(late.id)).progress.done).toBe(1);
    });
  });

  // PGlite has one connection.
  if (profile.kind === "farm")
    it("leaves connections for other shows while many wait for one show's lock", async () => {
      const { farm, show, submit } = byHand(profile.db);
      let waiting = [];
      await farm.transaction(show, async () => {
        waiting = Array.from({ length: 30 }, () => submit(DIAMOND));
        expect((await farm.submit(newShow(), DIAMOND)).state).toBe("queued");
      });
      expect(await Promise.all(waiting)).toHaveLength(30);
    });

  describe("fail", () => {
    it("running → failed at once for bad input, failing each run under its own name for the job", async () => {
      const { farm, submit, start } = byHand(profile.db);
      const runs = [await submit(DIAMOND), await submit([{ ...job("a"), name: "alias" }])];
      await farm.fail(await start(runs[0], "a"), { fault: "input", error: "bad\0byte" });
      expect(await Promise.all(runs.map(({ id }) => farm.getRun(id)))).toMatchObject([
        { state: "failed", failure: { job: "a", error: "bad\uFFFDbyte" }, finishedAt: expect.any(Date) },
        { state: "failed", failure: { job: "alias" } },
      ]);
    });

    it("running → ready for two faults of the machine, and → failed for the third; a new run starts afresh", async () => {
      const { farm, submit, start, states } = byHand(profile.db);
      for (let round = 0; round < 2; round++) {
        const run = await submit([job("a")]);
        for (const expected of ["ready", "ready", "failed"]) {
          await farm.fail(await start(run, "a"), BAD_MACHINE);
          expect((await states(run)).a).toBe(expected);
        }
      }
    });

    it("cancels the jobs that no live run wants, and no others", async () => {
      const { farm, submit, start, states, claim, attemptStates } = byHand(profile.db);
      const run = await submit([job("bad"), job("busy"), job("next"), job("shared"), job("z", ["busy"])]);
      const other = await submit([job("shared")]);
      const [busy, shared] = [await start(run, "busy"), await start(run, "shared")];
      await farm.fail(await start(run, "bad"), BAD_INPUT);
      expect(Object.values(await states(run))).toEqual(["failed", "cancelled", "cancelled", "running", "cancelled"]);
      expect(await claim(run, "next")).toBeUndefined();
      expect([await farm.renewLease(busy), await farm.finish(busy, {})]).toEqual([false, false]);
      expect(await attemptStates(busy)).toEqual(["cancelled"]);
      await farm.finish(shared, {});
      expect([(await farm.getRun(run.id)).state, (await farm.getRun(other.id)).state]).toEqual(["failed", "succeeded"]);
    });

    it("failed and cancelled → open again for a new run, which keeps finished work", async () => {
      const { farm, submit, start, complete, states } = byHand(profile.db);
      const first = await submit(DIAMOND);
      await complete(first, "a");
      await farm.fail(await start(first, "b"), BAD_INPUT);
      const second = await submit(DIAMOND);
      expect(await states(second)).toEqual({ a: "succeeded", b: "ready", c: "ready", d: "waiting" });
      await complete(second, "b", "c", "d");
      expect((await farm.getRun(second.id)).state).toBe("succeeded");
      expect(await farm.getRun(first.id)).toMatchObject({ state: "failed", failure: { error: BAD_INPUT.error } });
    });
  });

  describe("hand back", () => {
    it("running → ready, any number of times, and fences out the old attempt", async () => {
      const { farm, submit, start, states } = byHand(profile.db);
      const run = await submit([job("a")]);
      const stale = await start(run, "a");
      await farm.handBack(stale, "S3 is away");
      for (let n = 0; n < 3; n++) await farm.handBack(await start(run, "a"), "S3 is away");
      expect((await farm.getJob(run.id, { name: "a" })).attempts).toBe(4);

      const current = await start(run, "a");
      const late = [
        farm.renewLease(stale),
        farm.finish(stale, {}),
        farm.fail(stale, BAD_INPUT),
        farm.handBack(stale, ""),
      ];
      expect(await Promise.all(late)).toEqual([false, false, false, false]);
      await farm.fail(current, BAD_MACHINE);
      expect((await states(run)).a).toBe("ready");
    });
  });

  describe("renew", () => {
    it("does many leases at once, and leaves out an attempt that is over or whose row is held", async () => {
      const { farm, submit, start } = byHand(profile.db);
      const run = await submit([job("a"), job("b")]);
      const [stale, b] = [await start(run, "a"), await start(run, "b")];
      await farm.handBack(stale, "stopped");
      await start(run, "a");
      await profile.db.job.update({ where: { id: b.jobId }, data: { dueAt: new Date(0) } });
      expect(await farm.renewLeases([stale, b])).toEqual([stale]);
      expect((await profile.db.job.findUnique({ where: { id: b.jobId } })).dueAt > new Date()).toBe(true);
      if (!profile.postgres) return;
      await profile.db.$transaction(async (tx) => {
        await tx.$executeRaw`SELECT FROM jobs WHERE id = ${b.jobId} FOR UPDATE`;
        expect(await farm.renewLeases([b])).toEqual([b]);
      });
    });
  });

  describe("expire", () => {
    it("falls to the next worker when one of those on watch has gone", async () => {
      const { farm, submit, start, states, addProcess } = byHand(profile.db);
      const [first, , , fourth] = await Promise.all([..."1234"].map((id) => addProcess({ id })));
      const run = await submit([job("a")]);
      await profile.db.job.update({ where: { id: (await start(run, "a")).jobId }, data: { dueAt: new Date(0) } });
      const passes = vi.spyOn(profile.db, "$prepared");
      const reconciler = byHand(profile.db, { leaseMs: 0, reconcileMs: 1 }).farm.startReconciler(fourth.id);
      onTestFinished(() => reconciler.stop().then(() => passes.mockRestore()));
      await until(() => passes.mock.calls.length > 3);
      expect(await states(run)).toEqual({ a: "running" });
      await farm.signOff(first);
      await until(async () => (await states(run)).a === "ready");
    });

    it("running → ready when the lease runs out, once among many reconcilers, and → failed the fifth time", async () => {
      const timing = { leaseMs: 100, reconcileMs: 10 };
      const { farm, submit, start, states, attemptStates } = byHand(profile.db, timing);
      const run = await submit([job("a")]);
      let id = await start(run, "a");
      const reconcilers = [1, 2, 3].map(() => farm.startReconciler());
      onTestFinished(() => Promise.all(reconcilers.map((reconciler) => reconciler.stop())));
      while (id.attempt < 5) {
        await until(async () => (await states(run)).a === "ready");
        id = await start(run, "a");
      }
      const { error } = await until(async () => (await farm.getRun(run.id)).failure);
      expect(error).toMatch("Its worker stopped answering 5 times");
      expect(await attemptStates(id)).toEqual(Array(5).fill("lost"));
    });
  });

  describe("queries", () => {
    async function allPages(list) {
      const pages = [await list({ limit: 2 })];
      while (pages.at(-1).next !== null) pages.push(await list({ limit: 2, after: pages.at(-1).next }));
      return pages.map(({ items }) => items);
    }

    it("pages runs newest first, and jobs in the order of the graph", async () => {
      const { farm, show, submit, complete } = byHand(profile.db);
      const runs = [await submit([job("a")]), await submit(DIAMOND), await submit(DIAMOND)];
      expect(await allPages((page) => farm.listRuns({ show, ...page }))).toEqual([[runs[2], runs[1]], [runs[0]]]);
      await complete(runs[0], "a");
      expect((await farm.listRuns({ show, state: "succeeded" })).items).toMatchObject([{ id: runs[0].id }]);
      const pages = await allPages((page) => farm.listJobs(runs[1].id, page));
      expect(pages.map((jobs) => jobs.map(({ name }) => name).join(""))).toEqual(["ab", "cd"]);
      expect((await farm.listJobs(runs[1].id, { state: "waiting" })).items).toMatchObject([{ name: "d" }]);
    });

    it("pages a log across attempts, and stores a repeated line once", async () => {
      const { farm, submit, start } = byHand(profile.db);
      const run = await submit([job("a")]);
      const lines = (texts) => [...texts].map((text, n) => ({ number: n + 1, time: new Date(), text }));
      const first = await start(run, "a");
      await farm.appendLog(first, lines("ab"));
      await farm.appendLog(first, lines("abc"));
      await farm.fail(first, BAD_MACHINE);
      await farm.appendLog(await start(run, "a"), lines("de"));
      const pages = await allPages((page) => farm.readLog(first.jobId, page));
      expect(pages.map((page) => page.map(({ text }) => text).join(""))).toEqual(["ab", "cd", "e"]);
      expect((await farm.readLog(first.jobId, { attempt: 2 })).items).toMatchObject([{ text: "d" }, { text: "e" }]);
    });

    it("refuses a cursor that it did not make, and finds nothing under an impossible id", async () => {
      const { farm } = byHand(profile.db);
      await expect(farm.listRuns({ after: "1e99" })).rejects.toThrow(InputError);
      await expect(farm.listJobs("run", { after: "99999999999" })).rejects.toThrow(InputError);
      expect([await farm.getRun("\0"), await farm.getJob("run", { name: "\0" })]).toEqual([undefined, undefined]);
    });
  });
});
