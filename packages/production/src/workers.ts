import { quote, suggest } from "@crowdfarm/common";
import type { Transaction } from "@crowdfarm/database";
import { drainWorker, undrainWorker, type Worker } from "@crowdfarm/farm";
import { record } from "./audit.ts";
import { type Caller, maySee } from "./caller.ts";
import { NotFoundError } from "./errors.ts";
import { type PageRequest, pageByName } from "./page.ts";
import type { Studio } from "./studio.ts";

/** A reason may quote another show's error, so it is kept from a caller who is limited to shows. */
function describeWorker(worker: Worker, caller: Caller): Worker {
  const jobs = worker.jobs.filter(({ show }) => maySee(caller, show));
  return { ...worker, jobs, reason: caller.shows === null ? worker.reason : null };
}

export async function listWorkers({ farm }: Studio, caller: Caller, page: PageRequest) {
  const workers = (await farm.listWorkers()).map((worker) => describeWorker(worker, caller));
  return pageByName(workers, page, ({ name }) => name);
}

async function control(
  { db, farm }: Studio,
  caller: Caller,
  deed: { action: string; target: string; detail?: Record<string, unknown> },
  change: (tx: Transaction) => Promise<boolean>,
) {
  await db.$transaction(async (tx) => {
    if (await change(tx)) await record(tx, caller, { ...deed, show: null });
  });
  const workers = await farm.listWorkers();
  const worker = workers.find(({ name }) => name === deed.target);
  if (worker) return describeWorker(worker, caller);
  const names = workers.map(({ name }) => name);
  throw new NotFoundError(`There is no worker ${quote(deed.target)}. ${suggest(deed.target, names)}`);
}

export function drain(studio: Studio, caller: Caller, name: string, reason?: string) {
  const deed = { action: "drain", target: name, detail: { reason } };
  return control(studio, caller, deed, (tx) => drainWorker(tx, name, reason));
}

export function undrain(studio: Studio, caller: Caller, name: string) {
  return control(studio, caller, { action: "undrain", target: name }, (tx) => undrainWorker(tx, name));
}
