// What the commands that make a batch have in common: the dry run, the waiting, the summing up and the report.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client, SubmitOptions } from "@crowdfarm/client";
import { counted } from "@crowdfarm/common";
import type { Batch, BatchPlan } from "@crowdfarm/spec/api";
import { workOf } from "../commands/run.ts";
import { type Connection, type Work, withConnection } from "../connection.ts";
import { FAILED } from "../failure.ts";
import { checkLocalRenderer } from "../local-renderer.ts";
import { homeFolder } from "../settings.ts";
import { batchLine, failureLines, shotWarningLines, skippedLines, startBatchProgress } from "../terminal/batches.ts";
import { batchPlanLines } from "../terminal/plans.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { checkReportFolder, writeReport } from "./write-report.ts";

export interface WaitFlags extends Work {
  out?: string;
  json?: boolean;
}

export interface BatchFlags extends WaitFlags, SubmitOptions<boolean> {
  wait: boolean;
}

export interface Order {
  send(client: Client, options: SubmitOptions<boolean>): Promise<Batch | BatchPlan>;
}

/** A large batch takes the service a while to describe, so the pause grows with that, to leave it time for the jobs. */
const PAUSE = { leastMs: 500, mostMs: 5000, timesTheAnswer: 15 };

export async function makeBatch(flags: BatchFlags, prepare: (connection: Connection) => Promise<Order>): Promise<void> {
  const { dryRun, priority, force, supersede, wait, out, json } = flags;
  await checkReportFolder(out);
  const options = { dryRun, priority, force, supersede, idempotencyKey: randomUUID() };
  await withConnection(
    async (connection) => {
      const { send } = await prepare(connection);
      const made = await connection.call((client) => send(client, options));
      if ("id" in made && wait) {
        const refused = made.counts.refused > 0 ? `, and ${made.counts.refused} refused` : "";
        note(`${made.title}: batch ${made.id} of ${counted(made.runs.length, "run")}${refused}`);
        return seeBatchThrough(connection, made.id, flags);
      }
      const { failures } = made;
      if (json) printJson(made);
      else print(...("id" in made ? [made.id] : batchPlanLines(made)));
      if ("id" in made) {
        note(batchLine(made), ...skippedLines(made.skipped));
        await noteIfUnserved(connection, made);
      }
      note(...failureLines(failures));
      if (failures.length > 0) process.exitCode = FAILED;
    },
    wait && !dryRun ? workOf(flags) : undefined,
  );
}

const isLive = ({ runs }: Batch) => runs.some((run) => run.finishedAt === null);

export async function seeBatchThrough(connection: Connection, id: string, { out, json }: WaitFlags): Promise<void> {
  const progress = startBatchProgress();
  let batch: Batch;
  for (;;) {
    const asked = Date.now();
    batch = await connection.call((client) => client.batch(id));
    progress.show(batch);
    if (!isLive(batch)) break;
    checkLocalRenderer(
      batch.runs.filter((run) => run.finishedAt === null),
      `batch wait ${id}`,
    );
    await sleep(Math.min(PAUSE.mostMs, Math.max(PAUSE.leastMs, PAUSE.timesTheAnswer * (Date.now() - asked))));
  }
  progress.end();

  const files =
    out === undefined ? [`Report: crowdfarm batch report ${id} --out DIR`] : await writeReport(connection, id, out);
  note(...shotWarningLines(await connection.call((client) => client.batchReport(id))));
  const summary = [...skippedLines(batch.skipped), batchLine(batch), ...files];
  if (json) note(...summary);
  else print(...summary);
  note(...failureLines(batch.failures));
  if (batch.counts.failed + batch.counts.cancelled > 0)
    note(`To try them again as they are: crowdfarm batch retry ${id}`);
  if (json) printJson(batch);
  if (batch.state !== "succeeded") process.exitCode = FAILED;
}

export async function noteIfUnserved(connection: Connection, batch: Batch): Promise<void> {
  if (!isLive(batch) || (await connection.isServed())) return;
  note(
    `No service is running, so the batch waits in ${homeFolder()}.`,
    `"crowdfarm batch wait ${batch.id}" or "crowdfarm serve" carries it on.`,
  );
}
