import { randomUUID } from "node:crypto";
import type { Control } from "@crowdfarm/client";
import type { Run } from "@crowdfarm/spec/api";
import { callService, withConnection } from "../connection.ts";
import { print, printJson } from "../terminal/print.ts";
import { shotTitle } from "../terminal/reports.ts";
import { announce, noteIfUnserved } from "./submit.ts";

interface Options {
  json?: boolean;
}

export async function control(verb: Control, runId: string, { json }: Options): Promise<void> {
  await withConnection(async (connection) => {
    const run = await connection.call((client) => client.control(runId, verb));
    report(run, verb === "approve" ? "approved" : run.state, json);
    await noteIfUnserved(connection, run);
  });
}

export async function setPriority(runId: string, priority: number, { json }: Options): Promise<void> {
  const run = await callService((client) => client.setPriority(runId, priority));
  report(run, `${run.state}, with priority ${run.priority}`, json);
}

export async function rerun(runId: string, stages: string[], { json }: Options): Promise<void> {
  const idempotencyKey = randomUUID();
  const named = stages.flatMap((stage) => stage.split(","));
  await withConnection(async (connection) =>
    announce(connection, await connection.call((client) => client.rerun(runId, named, { idempotencyKey })), json),
  );
}

function report(run: Run, outcome: string, json = false): void {
  if (json) printJson(run);
  else print(`${shotTitle(run)}: ${outcome}`);
}
