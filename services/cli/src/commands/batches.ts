import { noteIfUnserved, seeBatchThrough, type WaitFlags } from "../batches/make-batch.ts";
import { checkReportFolder, writeReport } from "../batches/write-report.ts";
import { callService, withConnection } from "../connection.ts";
import {
  batchLine,
  controlLine,
  countsText,
  failureLines,
  reportLines,
  runName,
  shotWarningLines,
  skippedLines,
} from "../terminal/batches.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { localTime, table, timeLeft } from "../terminal/words.ts";
import { workOf } from "./run.ts";

interface Options {
  json?: boolean;
}

export async function list({
  json,
  ...query
}: Options & { show?: string; user?: string; limit: number }): Promise<void> {
  const page = await callService((client) => client.batches(query));
  if (json) return printJson(page);
  if (page.items.length === 0) return note("There are no batches.");
  const rows = page.items.map((batch) => [
    batch.id,
    localTime(batch.createdAt),
    batch.user,
    batch.title,
    batch.state,
    countsText(batch),
  ]);
  print(...table([["batch", "submitted", "user", "of", "state", "shots"], ...rows]));
}

export async function status(id: string, { json }: Options): Promise<void> {
  const batch = await callService((client) => client.batch(id));
  if (json) return printJson(batch);
  const rows = batch.runs.map((run) => [
    run.id,
    run.show,
    runName(run),
    run.state,
    `${run.progress.done}/${run.progress.total}`,
  ]);
  print(
    ...table([["run", "show", "shot", "state", "jobs"], ...rows]),
    ...skippedLines(batch.skipped),
    ...failureLines(batch.failures),
    batchLine(batch),
    ...(batch.etaSeconds && !batch.finishedAt ? [`Time left: ${timeLeft(batch.etaSeconds)}`] : []),
  );
}

export async function wait(id: string, flags: WaitFlags): Promise<void> {
  await checkReportFolder(flags.out);
  await withConnection((connection) => seeBatchThrough(connection, id, flags), workOf(flags));
}

export async function control(verb: "cancel" | "retry", id: string, { json }: Options): Promise<void> {
  await withConnection(async (connection) => {
    const before = await connection.call((client) => client.batch(id));
    const batch = await connection.call((client) => client.controlBatch(id, verb));
    note(controlLine(verb, before, batch));
    if (json) printJson(batch);
    else print(batchLine(batch));
    await noteIfUnserved(connection, batch);
  });
}

export async function report(id: string, { out, json }: Options & { out?: string }): Promise<void> {
  await checkReportFolder(out);
  await withConnection(async (connection) => {
    const found = await connection.call((client) => client.batchReport(id));
    const files = out === undefined ? [] : await writeReport(connection, id, out);
    if (json) printJson(found);
    else
      print(
        ...reportLines(found),
        ...shotWarningLines(found),
        ...skippedLines(found.skipped),
        ...failureLines(found.failures),
        batchLine(found),
        ...files,
      );
  });
}
