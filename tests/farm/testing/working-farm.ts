import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { Farm, openQueue } from "@crowdfarm/farm";
import { openStore } from "@crowdfarm/storage";
import { onTestFinished } from "vitest";
import { silent } from "../../support/log.ts";
import { until } from "../../support/until.ts";
import { job, newShow } from "./graphs.ts";
import { leaveNoWork } from "./profiles.ts";
import { startToyWorker } from "./toy-worker.ts";

export const BRISK = { renewMs: 30, heartbeatMs: 100, lookMs: 50, reconcileMs: 30, backOffMs: 10 };

/** A farm with a reconciler, for one test. Its workers run the toy stages in real child processes. */
export async function workingFarm({ db, redis, storageUrl, folder }, { timing = BRISK, log = silent } = {}) {
  const queue = await openQueue({ redisUrl: redis?.url, log });
  const farm = new Farm({ db, queue, log, timing });
  const reconciler = farm.startReconciler();
  const workers = [];
  leaveNoWork(db, farm);
  onTestFinished(async () => {
    await Promise.all([reconciler, ...workers].map((part) => part.stop()));
    await queue.close();
  });

  const show = newShow();
  const jobOf = (run, name) => farm.getJob(run.id, { name });
  const logOf = async (run, name) =>
    (await farm.readLog((await jobOf(run, name)).id, { limit: 20_000 })).items.map(({ text }) => text);
  return {
    farm,
    show,
    reconciler,
    jobOf,
    logOf,
    submit: (graph, options) => farm.submit(show, graph, options),
    control: (verb, run, ...rest) => farm.transaction(show, (tx) => tx[verb](run.id, ...rest)),
    async addWorker(options) {
      const worker = await startToyWorker({ farm, log, storageUrl, ...options });
      workers.push(worker);
      return worker;
    },
    /** A job that goes on once its gate is opened. */
    gated(name, inputs = [], rest = {}) {
      const gate = path.join(folder, randomUUID());
      const gatedJob = job(name, inputs, { stage: "spin", params: { text: name, gate }, ...rest });
      return [gatedJob, () => writeFileSync(gate, "")];
    },
    ended: (run) => until(() => farm.getRun(run.id).then((now) => now.finishedAt && now)),
    /** Waits until the job is at work. */
    pidOf: async (run, name) => Number(await until(async () => (await logOf(run, name))[0])),
    attemptStates: async (run, name) =>
      (await farm.listAttempts((await jobOf(run, name)).id)).map(({ state }) => state),
    async textOf(run, name) {
      const { text } = await farm.getOutputs(run.id, name);
      return Buffer.from(await (await openStore(storageUrl)).read(text.sha256)).toString();
    },
  };
}
