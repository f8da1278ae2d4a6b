import { drainWorker, undrainWorker } from "@crowdfarm/farm";
import { describe, expect, it, onTestFinished } from "vitest";
import { until } from "../support/until.ts";
import { byHand } from "./testing/by-hand.ts";
import { DIAMOND, job, newShow } from "./testing/graphs.ts";
import { describeProfiles } from "./testing/profiles.ts";

const BAD_MACHINE = { fault: "machine", error: "disk full" };
const jobs = (prefix, length) => Array.from({ length }, (_, n) => job(`${prefix}${n}`));

/** The jobs that a worker gets when it asks so many times, and finishes none. */
async function take(worker, times, free) {
  const names = [];
  for (let n = 0; n < times; n++) names.push((await worker.next(free))?.params.text);
  return names;
}

describeProfiles((profile) => {
  describe("order", () => {
    it("is by priority, then the oldest run, then the graph; a shared job has its best run's place", async () => {
      const { farm, submit, control, addProcess } = byHand(profile.db);
      await submit([job("low"), job("shared")], { priority: 10 });
      await submit([job("old 1"), job("old 2")]);
      await submit([job("new")]);
      const raised = await submit([job("raised")], { priority: 0 });
      const withdrawn = await submit([job("low")], { priority: 100 });
      await submit([job("shared")], { priority: 60 });
      await farm.submit(newShow(), [job("other show")], { priority: 20 });
      await control("setPriority", raised, 70);
      await control("cancel", withdrawn);
      expect(await take(await addProcess(), 7)).toEqual([
        "raised",
        "shared",
        "old 1",
        "old 2",
        "new",
        "other show",
        "low",
      ]);
    });

    it("gives a slot to the show with the fewest running, however much the other has queued", async () => {
      const { farm, submit, addProcess } = byHand(profile.db);
      const worker = await addProcess();
      await submit(jobs("a", 6));
      expect(await take(worker, 3)).toEqual(["a0", "a1", "a2"]);
      await farm.submit(newShow(), jobs("b", 6));
      expect(await take(worker, 7)).toEqual(["b0", "b1", "b2", "a3", "b3", "a4", "b4"]);
    });

    it("takes shows in turn when there is one slot between them", async () => {
      const { farm, addProcess } = byHand(profile.db);
      const worker = await addProcess();
      for (const prefix of "abc") await farm.submit(newShow(), jobs(prefix, 2));
      const order = [];
      for (let claim = await worker.next(); claim; claim = await worker.next()) {
        order.push(claim.params.text);
        await farm.finish(claim, {});
      }
      expect(order).toEqual(["a0", "b0", "c0", "a1", "b1", "c1"]);
    });
  });

  describe("fit", () => {
    it("has one worker make room for a large job, while the others take small ones", async () => {
      const { submit, addProcess } = byHand(profile.db, { lookMs: 60_000 });
      const [first, second] = [await addProcess(), await addProcess()];
      await submit([job("large", [], { memoryMb: 900 }), ...jobs("small", 2)]);
      const busy = { isIdle: false, freeMemoryMb: 500 };
      expect(await take(first, 1, busy)).toEqual([undefined]);
      expect(await take(second, 1, busy)).toEqual(["small0"]);
      expect(await take(first, 1, busy)).toEqual([undefined]);
      expect(await take(first, 1, { ...busy, freeMemoryMb: 900 })).toEqual(["large"]);
    });

    it("gives a job above a worker's memory only to one that takes any size, and only when it is idle", async () => {
      const { submit, addProcess } = byHand(profile.db);
      const [plain, only] = [await addProcess(), await addProcess({ takesAnySize: true })];
      await submit([job("huge", [], { memoryMb: 5000 })]);
      expect([await plain.next(), await only.next({ isIdle: false })]).toEqual([undefined, undefined]);
      expect(await take(only, 1)).toEqual(["huge"]);
    });

    it("names another run's demand as the cause, and drops it when that run is paused", async () => {
      const { farm, submit, control, addProcess } = byHand(profile.db);
      const worker = await addProcess();
      const [typo, mended] = [await submit([job("a", [], { memoryMb: 900_000 })]), await submit([job("a")])];
      expect((await farm.getJob(mended.id, { name: "a" })).waitingFor).toMatch(
        "900000 MB of memory, which another run",
      );
      await control("pause", typo);
      expect(await worker.next()).toMatchObject({ memoryMb: 10 });
    });

    it("starts a job again under the higher cap of a run that joined it, and then holds it to that", async () => {
      const { farm, submit, addProcess } = byHand(profile.db);
      const worker = await addProcess();
      const overrun = (claim) =>
        farm.fail(claim, { fault: "memory", error: `over ${claim.memoryCapMb}`, limits: claim });
      await submit([job("a", [], { memoryCapMb: 250 })]);
      const first = await worker.next();
      const joined = await submit([job("a", [], { memoryCapMb: 900 })]);
      await overrun(first);
      await overrun(await worker.next());
      expect((await farm.getRun(joined.id)).failure.error).toBe("over 900");
    });

    it("gives a shared job the most that its runs ask for, and a worker that suits any of them", async () => {
      const { submit, addProcess } = byHand(profile.db);
      const worker = await addProcess({ tags: ["gpu"] });
      await submit([job("a", [], { tag: "gpuu", memoryMb: 700, memoryCapMb: 700, timeoutSeconds: 5 })]);
      expect(await worker.next()).toBeUndefined();
      await submit([job("a", [], { tag: "gpu", memoryMb: 20, memoryCapMb: 900, timeoutSeconds: 50 })]);
      expect(await worker.next()).toMatchObject({ memoryMb: 700, memoryCapMb: 900, timeoutSeconds: 50 });
    });
  });

  describe("retries", () => {
    it("wait out a back-off", async () => {
      const { farm, submit, start, addProcess } = byHand(profile.db, { backOffMs: 600_000 });
      const worker = await addProcess();
      const run = await submit([job("a")]);
      const pauses = [];
      for (let n = 0; n < 2; n++) {
        const claim = await start(run, "a");
        await farm.fail(claim, BAD_MACHINE);
        const { dueAt, updatedAt } = await profile.db.job.findUnique({ where: { id: claim.jobId } });
        pauses.push(Math.round((dueAt - updatedAt) / 60_000));
      }
      expect([pauses, await worker.next()]).toEqual([[10, 40], undefined]);
      expect((await farm.getJob(run.id, { name: "a" })).waitingFor).toBe(
        "it is queued again, for another worker if there is one, after this: disk full",
      );
    });

    it("go to a worker that has not failed the job, while there is one", async () => {
      const { farm, submit, addProcess } = byHand(profile.db, { backOffMs: 0 });
      const [first, second] = [await addProcess(), await addProcess()];
      await Promise.all([addProcess({ versions: [] }), addProcess({ slots: 0 })]);
      await submit([job("a")]);
      await farm.fail(await first.next(), BAD_MACHINE);
      expect(await first.next()).toBeUndefined();
      await farm.fail(await second.next(), BAD_MACHINE);
      expect(await first.next()).toMatchObject({ attempt: 3 });
    });

    it("stop waiting for a busy worker after a minute, but for the last", async () => {
      const { farm, show, submit, addProcess } = byHand(profile.db, { backOffMs: 0 });
      const [worker] = [await addProcess(), await addProcess()];
      await submit([job("a")]);
      async function failAndAge(claim) {
        await farm.fail(claim, BAD_MACHINE);
        await profile.db.job.updateMany({ where: { show }, data: { updatedAt: new Date(Date.now() - 61_000) } });
        return worker.next();
      }
      const second = await failAndAge(await worker.next());
      expect([second.attempt, await failAndAge(second)]).toEqual([2, undefined]);
    });

    it("run a job by itself once two workers have died under it", async () => {
      const { farm, submit, addProcess, states } = byHand(profile.db, { leaseMs: 100, reconcileMs: 10 });
      const worker = await addProcess();
      const run = await submit([job("a")]);
      const reconciler = farm.startReconciler();
      onTestFinished(() => reconciler.stop());
      for (let n = 0; n < 2; n++) {
        expect(await worker.next({ isIdle: false })).toMatchObject({ runsAlone: false });
        await until(async () => (await states(run)).a === "ready");
      }
      expect(await worker.next({ isIdle: false })).toBeUndefined();
      expect(await worker.next()).toMatchObject({ runsAlone: true });
    });
  });

  describe("workers", () => {
    const NO_BACK_OFF = { backOffMs: 0 };

    it("keep a drain across a restart, and finish what they have", async () => {
      const { farm, submit, addProcess } = byHand(profile.db, NO_BACK_OFF);
      const before = await addProcess({ name: "é/1" });
      await submit(jobs("a", 2));
      const claim = await before.next();
      expect([await drainWorker(profile.db, "nobody"), await drainWorker(profile.db, "é/1", "new disk")]).toEqual([
        false,
        true,
      ]);
      expect(await farm.listWorkers()).toMatchObject([{ name: "é/1", state: "drained", jobs: [{ id: claim.jobId }] }]);
      expect(await farm.finish(claim, {})).toBe(true);
      await farm.signOff(before);

      const after = await addProcess({ name: "é/1" });
      expect([await after.beat(), await after.next()]).toEqual(["new disk", undefined]);
      await undrainWorker(profile.db, "é/1");
      expect([await after.beat(), await take(after, 1)]).toEqual([undefined, ["a1"]]);
      await farm.signOff(after);
      expect(await farm.listWorkers()).toMatchObject([{ state: "offline", processes: 0, slots: 1, reason: null }]);
    });

    async function failOver(farm, bad, good, times) {
      for (let n = 0; n < times; n++) {
        await farm.fail(await bad.next(), BAD_MACHINE);
        await farm.finish(await good.next(), {});
      }
    }

    it("are set aside for failing three jobs that others finish, until they are undrained", async () => {
      const { farm, submit, addProcess } = byHand(profile.db, NO_BACK_OFF);
      const [bad, good] = [await addProcess({ name: "bad" }), await addProcess({ name: "good" })];
      await submit(jobs("a", 4));
      await failOver(farm, bad, good, 2);
      expect(await bad.beat()).toBeUndefined();
      await failOver(farm, bad, good, 1);
      expect([await bad.beat(), await good.beat()]).toEqual([expect.stringMatching(/3 jobs .* disk full$/), undefined]);
      expect([(await farm.listWorkers())[0].state, await bad.next()]).toEqual(["set-aside", undefined]);
      await undrainWorker(profile.db, "bad");
      expect([await bad.beat(), await take(bad, 1)]).toEqual([undefined, ["a3"]]);
    });

    it("are not set aside for jobs that fail everywhere, for a few faults among successes, or as the last one", async () => {
      const { farm, submit, addProcess } = byHand(profile.db, NO_BACK_OFF);
      const [worker, other] = [await addProcess(), await addProcess()];
      for (const doomed of jobs("doomed", 3)) {
        await submit([doomed]);
        for (const who of [worker, other, worker]) await farm.fail(await who.next(), BAD_MACHINE);
      }
      expect(await worker.beat()).toBeUndefined();

      await submit(jobs("a", 9));
      await failOver(farm, worker, other, 2);
      for (let n = 0; n < 3; n++) await farm.finish(await worker.next(), {});
      await failOver(farm, worker, other, 1);
      expect(await worker.beat()).toBeUndefined();

      await failOver(farm, worker, other, 3);
      await farm.signOff(other);
      expect(await worker.beat()).toBeUndefined();
      await other.beat();
      expect(await worker.beat()).toBeDefined();
    });
  });

  it("says what each job and run waits for", async () => {
    const { farm, submit, start, addProcess } = byHand(profile.db);
    const run = await submit([...DIAMOND, job("tagged", [], { tag: "gpu", stage: "render", memoryMb: 2000 })]);
    const reasons = async () => (await farm.listJobs(run.id)).items.map(({ waitingFor }) => waitingFor);
    const ofRun = async () => (await farm.outlook([run.id])).waitingFor.get(run.id);
    const ofInputs = ['it needs "a"', 'it needs "a"', 'it needs "b" and 1 more'];
    expect(await reasons()).toEqual(["no worker is running", ...ofInputs, 'no worker has tag "gpu"']);

    await addProcess();
    expect([(await reasons())[0], await ofRun()]).toEqual([
      "it is queued for a free worker",
      'tagged: no worker has tag "gpu"',
    ]);
    const able = { tags: ["gpu"], versions: [{ stage: "render", version: "1" }] };
    await addProcess({ tags: ["gpu"] });
    expect((await reasons())[4]).toBe('no worker with tag "gpu" has version 1 of render');
    await addProcess(able);
    expect((await reasons())[4]).toBe('no worker with tag "gpu" has 2000 MB of memory');
    await drainWorker(profile.db, (await addProcess({ ...able, memoryMb: 2000 })).name);
    expect((await reasons())[4]).toBe("every worker that can run it is drained");

    await start(run, "a");
    expect([(await reasons())[0], await ofRun()]).toEqual([null, undefined]);
  });
});
