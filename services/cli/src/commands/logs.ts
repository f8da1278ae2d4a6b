import { setTimeout as sleep } from "node:timers/promises";
import { InputError, quote, suggest } from "@crowdfarm/common";
import type { Job, LogLine } from "@crowdfarm/spec/api";
import { type Connection, withConnection } from "../connection.ts";
import { note, print, printJson } from "../terminal/print.ts";

interface Options {
  tail?: number;
  follow?: boolean;
  json?: boolean;
}

type LoggedJob = Job & { log: LogLine[] };

const POLL_MS = 1000;

export async function logs(runId: string, wanted: string | undefined, { tail, follow, json }: Options): Promise<void> {
  // It waits for the run, so in the local profile it must work on it too.
  if (follow) return withConnection((connection) => followLogs(connection, runId, wanted, tail), {});
  const jobs = await withConnection((connection) => logReader(connection, runId, wanted)(tail));
  if (json) return printJson({ id: runId, jobs });
  const lines = jobs.flatMap(linesOf);
  // Every run has a job, until gc clears them away.
  if (lines.length === 0)
    note(jobs.length === 0 ? "The run's logs were cleared away by crowdfarm gc." : "Nothing has been logged.");
  for (const line of lines) print(line);
}

async function followLogs(connection: Connection, runId: string, wanted: string | undefined, tail?: number) {
  const readNews = logReader(connection, runId, wanted);
  for (let isFirst = true; ; isFirst = false) {
    const { finishedAt } = await connection.call((client) => client.run(runId));
    for (const line of (await readNews(isFirst ? tail : undefined)).flatMap(linesOf)) print(line);
    if (finishedAt) return;
    await sleep(POLL_MS);
  }
}

/** Each call gives the jobs that have changed since the last, with their new lines. */
function logReader(connection: Connection, runId: string, wanted: string | undefined) {
  const seen = new Map<string, { updatedAt: string; cursor?: string }>();
  return async (tail?: number): Promise<LoggedJob[]> => {
    const read: LoggedJob[] = [];
    for (const job of choose(await connection.call((client) => client.jobs(runId)), wanted)) {
      const { updatedAt, cursor } = seen.get(job.name) ?? {};
      if (updatedAt === job.updatedAt && job.state !== "running") continue;
      const page =
        job.attempts > 0 ? await connection.call((client) => client.log(runId, job.id, { cursor, tail })) : undefined;
      seen.set(job.name, { updatedAt: job.updatedAt, cursor: page?.follow });
      read.push({ ...job, log: page?.lines ?? [] });
    }
    return read;
  };
}

function linesOf({ name, state, attempts, log, error }: LoggedJob): string[] {
  return [
    ...log.map(({ time, attempt, text }) => `${time} ${name}${attempts > 1 ? ` (attempt ${attempt})` : ""}: ${text}`),
    ...(error && state !== "running" ? [`${name} failed: ${error}`] : []),
  ];
}

function choose(jobs: Job[], wanted: string | undefined): Job[] {
  if (wanted === undefined) return jobs;
  const chosen = jobs.filter((job) => [job.name, job.stage, job.id].includes(wanted));
  if (chosen.length > 0) return chosen;
  const known = [...new Set([...jobs.map((job) => job.stage), ...jobs.map((job) => job.name)])];
  throw new InputError(`The run has no job or stage ${quote(wanted)}. ${suggest(wanted, known)}`);
}
