// `run`, and the two commands that pick a run up part of the way: `wait` and `fetch`.
import { setTimeout as sleep } from "node:timers/promises";
import { decodeText, InputError } from "@crowdfarm/common";
import type { Manifest } from "@crowdfarm/spec";
import type { Job, Run } from "@crowdfarm/spec/api";
import { type Connection, withConnection } from "../connection.ts";
import { FAILED } from "../failure.ts";
import { checkFolder } from "../output/folder.ts";
import { writeOutput } from "../output/write-output.ts";
import { readSpecFile, submitSpec } from "../spec-file.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { startProgress } from "../terminal/progress.ts";
import { crowdLines, fileLines, runLines, shotTitle, warningLines } from "../terminal/reports.ts";

interface Options {
  out?: string;
  slots?: number;
  json?: boolean;
}

const POLL_MS = 250;

/** Jobs start without the run's changing, so they are read this often even while it stands still. */
const JOBS_POLL_MS = 1000;

const hasEnded = (run: Run) => !["queued", "running", "paused"].includes(run.state);

export async function run(file: string, options: Options & { out: string }): Promise<void> {
  const specFile = await readSpecFile(file);
  await checkFolder(options.out);
  await withConnection(
    async (connection) => {
      const submitted = await submitSpec(connection, specFile);
      note(`${shotTitle(submitted)}: run ${submitted.id}`, ...warningLines(submitted.warnings));
      await deliver(connection, await watch(connection, submitted.id), options);
    },
    { slots: options.slots },
  );
}

export async function wait(runId: string, options: Options): Promise<void> {
  if (options.out !== undefined) await checkFolder(options.out);
  await withConnection(async (connection) => deliver(connection, await watch(connection, runId), options), {
    slots: options.slots,
  });
}

export async function fetchFiles(runId: string, options: Options & { out: string }): Promise<void> {
  await withConnection(async (connection) => {
    const found = await connection.call((client) => client.run(runId));
    if (!hasEnded(found)) {
      throw new InputError(`The run is still ${found.state}. "crowdfarm wait ${runId} --out DIR" waits for its files.`);
    }
    await deliver(connection, found, options);
  });
}

/** Shows a run's progress until it ends. */
async function watch(connection: Connection, runId: string): Promise<Run> {
  const progress = startProgress();
  let seen: { jobs: Job[]; done: number; at: number } | undefined;
  for (;;) {
    const current = await connection.call((client) => client.run(runId));
    const { done } = current.progress;
    if (seen?.done !== done || hasEnded(current) || Date.now() - seen.at > JOBS_POLL_MS) {
      seen = { jobs: await connection.call((client) => client.jobs(runId)), done, at: Date.now() };
    }
    progress.show(current, seen.jobs);
    if (hasEnded(current)) {
      progress.end();
      return current;
    }
    await sleep(POLL_MS);
  }
}

/** Writes the files of a run that has ended, and sums it up. */
async function deliver(connection: Connection, ended: Run, { out, json }: Options): Promise<void> {
  const jobs = await connection.call((client) => client.jobs(ended.id));
  const summary = runLines(ended, jobs);
  if (ended.state === "succeeded") {
    const bytes = await connection.call((client) => client.manifest(ended.id));
    const manifest: Manifest = JSON.parse(decodeText(bytes));
    summary.push(...crowdLines(manifest));
    if (out === undefined) summary.push(`Files: crowdfarm fetch ${ended.id} --out DIR`);
    else {
      await download(connection, ended.id, bytes, out);
      summary.push(...fileLines(manifest, out));
    }
  } else {
    process.exitCode = FAILED;
  }
  if (json || ended.state !== "succeeded") note(...summary);
  else print(...summary);
  if (json) printJson({ ...ended, jobs });
}

async function download(connection: Connection, runId: string, manifest: Uint8Array, out: string): Promise<void> {
  try {
    await connection.call((client) => writeOutput(out, manifest, (file) => client.file(runId, file)));
  } catch (error) {
    if (error instanceof InputError)
      note(`The run succeeded, and its files are kept: crowdfarm fetch ${runId} --out DIR`);
    throw error;
  }
}
