import { randomUUID } from "node:crypto";
import { Farm } from "@crowdfarm/farm";
import { expect } from "vitest";
import { newShow } from "./graphs.ts";
import { silent } from "./scratch.ts";

export const outputsOf = (name) => ({ [name]: { sha256: "0".repeat(64), bytes: 1 } });

/** A farm with no worker, whose transitions a test makes itself. It notes the tickets in place of queueing them. */
export function byHand(db, timing = {}) {
  const show = newShow();
  const tickets = [];
  const queue = { add: async (added) => void tickets.push(...added) };
  const farm = new Farm({ db, queue, log: silent, timing });

  async function nextAttempt(run, name) {
    const { id, attempts } = await farm.getJob(run.id, { name });
    return { show, jobId: id, attempt: attempts + 1 };
  }
  const claim = (id) => farm.claim(id, { worker: "by hand", claimId: randomUUID() });
  async function start(run, name) {
    const id = await nextAttempt(run, name);
    expect(await claim(id)).toBeDefined();
    return id;
  }
  async function complete(run, ...names) {
    for (const name of names) expect(await farm.finish(await start(run, name), outputsOf(name))).toBe(true);
  }
  async function states(run) {
    return Object.fromEntries((await farm.listJobs(run.id)).items.map(({ name, state }) => [name, state]));
  }
  const submit = (graph, options) => farm.submit(show, graph, options);
  const attemptStates = async ({ jobId }) => (await farm.listAttempts(jobId)).map(({ state }) => state);
  return { farm, show, tickets, submit, nextAttempt, claim, start, complete, states, attemptStates };
}
