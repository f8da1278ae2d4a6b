// The child's side of a worker. It loads no database or queue code.

import { writeSync } from "node:fs";
import { rm } from "node:fs/promises";
import { InputError, messageOf } from "@crowdfarm/common";
import type { JobContext, RunJob } from "@crowdfarm/farm/graph";
import {
  type BlobStore,
  CorruptBlobError,
  MissingBlobError,
  openStore,
  StorageUnavailableError,
} from "@crowdfarm/storage";
import { giveMemoryBack } from "./give-back.ts";
import { END_OF_JOB, LOG_FD } from "./log-pipe.ts";
import type { Outcome, Reply, Request, Task } from "./messages.ts";
import { startWatchdog } from "./watchdog.ts";

/** Makes this process a stage process, which runs the jobs that its worker sends. Call it from the entry module. */
export function serveJobs(runJob: RunJob): void {
  const send = process.send?.bind(process);
  if (!send) throw new Error("A stage process is started by a worker. Run `crowdfarm worker`.");
  const [parent, scratch] = process.argv.slice(2);
  const startMeasuring = startWatchdog(Number(parent), scratch);
  // A service manager signals every process of a service, and the worker decides how its jobs end.
  process.on("SIGTERM", () => {});

  let store: Promise<BlobStore>;
  let settings: unknown;
  process.on("message", async (request: Request) => {
    if ("storageUrl" in request) {
      store = openStore(request.storageUrl, request.cache);
      settings = request.settings;
      return;
    }
    const blobs = await store;
    const measure = startMeasuring(request.memoryCapMb);
    const outcome = await runTask(runJob, request, blobs, { scratch, settings });
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
    log(END_OF_JOB);
    send({ outcome: { ...outcome, usage: measure() }, residentMb: giveMemoryBack() } satisfies Reply);
  });
}

async function runTask(
  runJob: RunJob,
  { stage, params, inputs }: Task,
  store: BlobStore,
  place: Pick<JobContext, "scratch" | "settings">,
): Promise<Outcome> {
  // Kept here because a stage may catch it, and blame the file that it was trying to read.
  let storageError: unknown;
  const remember = (error: unknown) => {
    storageError ??= error;
    throw error;
  };
  try {
    const read = (sha256: string) => store.read(sha256).catch(remember);
    const write = (bytes: Uint8Array) => store.write(bytes).catch(remember);
    return { outputs: await runJob(stage, { params, inputs, read, write, log, ...place }) };
  } catch (thrown) {
    const cause = storageError ?? thrown;
    const error = messageOf(cause);
    if (cause instanceof StorageUnavailableError) return { fault: "outage", error };
    if (cause instanceof MissingBlobError || cause instanceof CorruptBlobError) {
      return { fault: "blob", error, sha256: cause.sha256 };
    }
    if (cause instanceof InputError) return { fault: "input", error };
    if (cause instanceof Error && cause.stack) log(cause.stack);
    return { fault: "machine", error };
  }
}

/** Written at once, so that a line gets out even if the stage never yields again, or crashes. */
function log(line: string): void {
  const bytes = Buffer.from(`${line}\n`);
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(LOG_FD, bytes, sent);
}
