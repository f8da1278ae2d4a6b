import { setTimeout as sleep } from "node:timers/promises";
import { counted, grouped } from "@crowdfarm/common";
import type { Worker } from "@crowdfarm/spec/api";
import { callService, withConnection } from "../connection.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { localTime, table } from "../terminal/words.ts";

interface Options {
  json?: boolean;
}

const POLL_MS = 1000;

export async function list({ json }: Options): Promise<void> {
  const items = await callService((client) => client.workers());
  if (json) return printJson({ items, next: null });
  if (items.length === 0) return note('There are no workers. "crowdfarm worker" starts one.');
  const rows = items.map(({ name, state, processes, jobs, slots, memoryMb, tags, release, seenAt, reason }) => [
    name,
    processes === 0 && state !== "offline" ? `${state}, offline` : state,
    `${jobs.length}/${slots}`,
    memoryMb === null ? "" : `${grouped(memoryMb)} MB`,
    tags.join(", "),
    release ?? "",
    [
      ...jobs.map(({ show, stage }) => `${stage} for ${show}`),
      ...(processes === 0 && seenAt ? [`last seen ${localTime(seenAt)}`] : []),
      ...(reason ? [reason] : []),
    ].join("; "),
  ]);
  print(...table([["worker", "state", "slots", "memory", "tags", "release", ""], ...rows]));
}

export async function drain(name: string, { reason, wait, json }: Options & { reason?: string; wait?: boolean }) {
  await withConnection(async (connection) => {
    let worker = await connection.call((client) => client.drain(name, reason));
    if (wait && worker.jobs.length > 0) note(`Waiting for ${counted(worker.jobs.length, "job")}.`);
    while (wait && worker.jobs.length > 0) {
      await sleep(POLL_MS);
      const now = (await connection.call((client) => client.workers())).find((found) => found.name === name);
      if (now?.state === "active") throw new Error(`${name} was undrained before its jobs had ended.`);
      worker = now ?? { ...worker, jobs: [] };
    }
    report(worker, json);
  });
}

export async function undrain(name: string, { json }: Options): Promise<void> {
  report(await callService((client) => client.undrain(name)), json);
}

function report(worker: Worker, json = false): void {
  if (json) printJson(worker);
  else print(`${worker.name}: ${worker.state}, with ${counted(worker.jobs.length, "job")} running`);
}
