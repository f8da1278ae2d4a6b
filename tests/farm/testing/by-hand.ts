import { randomUUID } from "node:crypto";
import { sha256 } from "@crowdfarm/common";
import { Farm } from "@crowdfarm/farm";
import { claimOne } from "@crowdfarm/farm/testing";
import { expect } from "vitest";
import { silent } from "../../support/log.ts";
import { newShow } from "./graphs.ts";
import { leaveNoWork } from "./profiles.ts";

export const outputsOf = (name) => ({ [name]: { sha256: sha256(name), bytes: 1 } });

/** A farm with no worker, whose transitions a test makes itself. It notes the tickets in place of queueing them. */
export function byHand(db, timing = {}) {
  const show = newShow();
  const tickets = [];
  const queue = { add: async (added) => void tickets.push(...added) };
  const farm = new Farm({ db, queue, log: silent, timing: { leaseMs: 600_000, ...timing } });
  leaveNoWork(db, farm);

  async function claim(run, name, worker = "by hand") {
    const { id } = await farm.getJob(run.id, { name });
    return claimOne(db, run.show, id, worker, farm.timing.leaseMs);
  }
  async function start(run, name, worker) {
    const claimed = await claim(run, name, worker);
    expect(claimed).toBeDefined();
    return claimed;
  }
  async function complete(run, ...names) {
    for (const name of names) expect(await farm.finish(await start(run, name), outputsOf(name))).toBe(true);
  }
  async function states(run) {
    return Object.fromEntries((await farm.listJobs(run.id)).items.map(({ name, state }) => [name, state]));
  }
  /** A worker process that the farm knows of, and which claims only when the test calls `next`. */
  async function addProcess(declared = {}) {
    const id = randomUUID();
    const size = { slots: 1, memoryMb: 1000, takesAnySize: false };
    const code = { versions: [{ stage: "join", version: "1" }], release: "test" };
    const process = { id, name: id, tags: [], ...size, ...code, ...declared };
    const beat = () => farm.heartbeat(process);
    await beat();
    const room = { processId: id, freeMemoryMb: process.memoryMb, isIdle: true };
    const next = (free = {}) => farm.claimNext({ worker: process.name, claimId: randomUUID() }, { ...room, ...free });
    return { ...process, room, beat, next };
  }
  const submit = (graph, options) => farm.submit(show, graph, options);
  const control = (verb, run, ...rest) => farm.transaction(run.show, (tx) => tx[verb](run.id, ...rest));
  const attemptStates = async ({ jobId }) => (await farm.listAttempts(jobId)).map(({ state }) => state);
  return { farm, show, tickets, submit, control, claim, start, complete, states, attemptStates, addProcess };
}
