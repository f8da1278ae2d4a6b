import { InputError, quote, suggest } from "@crowdfarm/common";
import type { Job } from "@crowdfarm/spec/api";
import { withConnection } from "../connection.ts";
import { note, print, printJson } from "../terminal/print.ts";

export async function logs(runId: string, wanted: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const jobs = await withConnection(async (connection) => {
    const read = [];
    for (const job of choose(await connection.call((client) => client.jobs(runId)), wanted)) {
      read.push({ ...job, log: job.attempts > 0 ? await connection.call((client) => client.log(runId, job.id)) : [] });
    }
    return read;
  });
  if (json) return printJson({ id: runId, jobs });
  const lines = jobs.flatMap(({ name, attempts, log, error }) => [
    ...log.map(({ time, attempt, text }) => `${time} ${name}${attempts > 1 ? ` (attempt ${attempt})` : ""}: ${text}`),
    ...(error ? [`${name} failed: ${error}`] : []),
  ]);
  if (lines.length === 0) note("Nothing has been logged.");
  for (const line of lines) print(line);
}

function choose(jobs: Job[], wanted: string | undefined): Job[] {
  if (wanted === undefined) return jobs;
  const chosen = jobs.filter((job) => [job.name, job.stage, job.id].includes(wanted));
  if (chosen.length > 0) return chosen;
  const known = [...new Set([...jobs.map((job) => job.stage), ...jobs.map((job) => job.name)])];
  throw new InputError(`The run has no job or stage ${quote(wanted)}. ${suggest(wanted, known)}`);
}
