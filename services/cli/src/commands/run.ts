// `run`, and the two commands that pick a run up part of the way: `wait` and `fetch`.
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type SubmitOptions } from "@crowdfarm/client";
import { decodeText, InputError } from "@crowdfarm/common";
import type { CatalogManifest, Manifest } from "@crowdfarm/spec";
import type { Job, Run } from "@crowdfarm/spec/api";
import { type Connection, type Work, withConnection } from "../connection.ts";
import { FAILED } from "../failure.ts";
import { checkLocalRenderer } from "../local-renderer.ts";
import { checkFolder } from "../output/folder.ts";
import { writeOutput } from "../output/write-output.ts";
import { readShotFile } from "../rig-file.ts";
import { submitSpec } from "../spec-file.ts";
import { coverageLines, inventoryLines } from "../terminal/catalogs.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { startProgress } from "../terminal/progress.ts";
import { crowdLines, fileLines, runLines, shotTitle, warningLines } from "../terminal/reports.ts";

interface Options extends Work {
  out?: string;
  json?: boolean;
}

const POLL_MS = 250;

/** Jobs start without the run's changing, so they are read this often even while it stands still. */
const JOBS_POLL_MS = 1000;

/** How many lost files a command waits to have made again. */
const MOST_REPAIRS = 100;

const hasEnded = (run: Run) => run.finishedAt !== null;

export async function run(file: string, options: Options & SubmitOptions & { out: string }): Promise<void> {
  const specFile = await readShotFile(file);
  await checkFolder(options.out);
  await withConnection(async (connection) => {
    const submitted = await submitSpec(connection, specFile, options);
    note(`${shotTitle(submitted)}: run ${submitted.id}`, ...warningLines(submitted.warnings));
    await seeThrough(connection, submitted.id, options);
  }, workOf(options));
}

export async function wait(runId: string, options: Options): Promise<void> {
  if (options.out !== undefined) await checkFolder(options.out);
  await withConnection((connection) => seeThrough(connection, runId, options), workOf(options));
}

export async function fetchFiles(runId: string, options: Options & { out: string }): Promise<void> {
  await withConnection(async (connection) => {
    const found = await connection.call((client) => client.run(runId));
    if (!hasEnded(found)) {
      throw new InputError(`The run is still ${found.state}. "crowdfarm wait ${runId} --out DIR" waits for its files.`);
    }
    if (await deliverUnlessReopened(connection, found, options)) return;
    throw new Error(`"crowdfarm wait ${runId} --out DIR" waits for the run, and then writes its files.`);
  });
}

export function workOf({ slots, tag }: Work): Work {
  return { slots, tag };
}

export async function seeThrough(connection: Connection, runId: string, options: Options): Promise<void> {
  for (let repairs = 0; repairs <= MOST_REPAIRS; repairs++) {
    if (await deliverUnlessReopened(connection, await watch(connection, runId), options)) return;
  }
  throw new Error('The storage keeps losing files. "crowdfarm doctor" checks it.');
}

/** A download that finds a file lost sets its run going again, to make it anew. */
async function deliverUnlessReopened(connection: Connection, ended: Run, options: Options): Promise<boolean> {
  try {
    await deliver(connection, ended, options);
    return true;
  } catch (error) {
    if (!(error instanceof ApiError && error.problem.status === 409)) throw error;
    note(error.message);
    return false;
  }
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
    checkLocalRenderer([current], `wait ${runId}`);
    await sleep(POLL_MS);
  }
}

/** Writes the files of a run that has ended, and sums it up. */
async function deliver(connection: Connection, ended: Run, { out, json }: Options): Promise<void> {
  const jobs = await connection.call((client) => client.jobs(ended.id));
  const summary = runLines(ended, jobs);
  if (ended.state === "succeeded") {
    const bytes = await connection.call((client) => client.manifest(ended.id));
    const manifest: Manifest | CatalogManifest = JSON.parse(decodeText(bytes));
    summary.push(...("catalog" in manifest ? coverageLines(manifest) : crowdLines(manifest)));
    if (out === undefined) summary.push(`Files: crowdfarm fetch ${ended.id} --out DIR`);
    else {
      await download(connection, ended.id, bytes, out);
      summary.push(...("catalog" in manifest ? inventoryLines(manifest, out) : fileLines(manifest, out)));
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
