import { quote } from "@crowdfarm/common";
import { type Job, watermark } from "@crowdfarm/farm";
import type { Caller } from "./caller.ts";
import { NotFoundError } from "./errors.ts";
import type { PageRequest } from "./page.ts";
import { findRun } from "./runs.ts";
import type { Studio } from "./studio.ts";

/** A job is reached only through a run that has it. */
interface JobPath {
  id: string;
  jobId: string;
}

async function findJob(studio: Studio, caller: Caller, { id, jobId }: JobPath) {
  await findRun(studio, caller, id);
  const job = await studio.farm.getJob(id, { id: jobId });
  if (!job) throw new NotFoundError(`Run ${id} has no job with the id ${quote(jobId)}.`);
  return job;
}

export async function listJobs(
  studio: Studio,
  caller: Caller,
  runId: string,
  { cursor, ...filter }: PageRequest & { state?: Job["state"]; changedSince?: Date },
) {
  await findRun(studio, caller, runId);
  const asOf = await watermark(studio.db);
  return { ...(await studio.farm.listJobs(runId, { ...filter, after: cursor })), asOf };
}

export async function listGraph(studio: Studio, caller: Caller, runId: string, { cursor, limit }: PageRequest) {
  await findRun(studio, caller, runId);
  return studio.farm.listInputs(runId, { after: cursor, limit });
}

export async function listAttempts(studio: Studio, caller: Caller, runId: string, { cursor, limit }: PageRequest) {
  await findRun(studio, caller, runId);
  return studio.farm.listRunAttempts(runId, { after: cursor, limit });
}

export async function getJob(studio: Studio, caller: Caller, path: JobPath) {
  return { ...(await findJob(studio, caller, path)), history: await studio.farm.listAttempts(path.jobId) };
}

export async function readLog(
  studio: Studio,
  caller: Caller,
  path: JobPath,
  { cursor, ...filter }: PageRequest & { attempt?: number; tail?: number },
) {
  await findJob(studio, caller, path);
  return studio.farm.readLog(path.jobId, { ...filter, after: cursor });
}
