import type { Run, RunsQuery } from "@crowdfarm/spec/api";
import { callService } from "../connection.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { runLines, warningLines } from "../terminal/reports.ts";
import { localTime, table, timeBetween, timeLeft } from "../terminal/words.ts";

export async function status(runId: string | undefined, { json, ...query }: RunsQuery & { json?: boolean }) {
  return runId === undefined ? listRuns(query, json) : showRun(runId, json);
}

async function showRun(runId: string, json = false): Promise<void> {
  const { run, jobs } = await callService(async (client) => ({
    run: await client.run(runId),
    jobs: await client.jobs(runId),
  }));
  if (json) return printJson({ ...run, jobs });
  const rows = jobs.map((job) => [
    job.name,
    job.cached ? "cached" : job.state,
    job.attempts,
    timeBetween(job.startedAt, job.finishedAt),
    job.peakMemoryMb === null ? "" : `${job.peakMemoryMb} MB`,
    job.waitingFor ?? job.worker ?? "",
  ]);
  print(
    ...table([["job", "state", "attempts", "time", "memory", "worker, or why it waits"], ...rows]),
    "",
    ...warningLines(run.warnings),
    ...runLines(run, jobs),
  );
}

async function listRuns(query: RunsQuery, json = false): Promise<void> {
  const page = await callService((client) => client.runs(query));
  if (json) return printJson(page);
  if (page.items.length === 0) return note("There are no runs.");
  print(
    ...table([
      ["run", "show", "shot", "revision", "state", "jobs", "left", "priority", "user", "submitted"],
      ...page.items.map(runRow),
    ]),
  );
  if (page.next) note("There are older runs. Raise --limit to see them.");
}

function runRow(run: Run) {
  const { id, show, shot, revision, progress, priority, user } = run;
  const state = run.approved ? `${run.state}, approved` : run.state;
  const jobs = `${progress.done}/${progress.total}`;
  return [
    id,
    show,
    run.kind === "catalog" ? `${shot} (catalog)` : shot,
    revision,
    state,
    jobs,
    timeLeft(run.etaSeconds),
    priority,
    user ?? "",
    localTime(run.createdAt),
  ];
}
