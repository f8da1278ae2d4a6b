import type { Job } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { useCallback } from "react";
import { newer } from "../api/newer.ts";
import { useClient } from "../api/session.ts";

/** What events have said of a run's jobs, by name. It is kept apart from the list, which may arrive later. */
export type JobNews = ReadonlyMap<string, Job>;

export function withNews(known: JobNews, jobs: Job[]): JobNews {
  return new Map([...known, ...jobs.map((job) => [job.name, job] as const)]);
}

export function useJobs(runId: string, news: JobNews) {
  const client = useClient();
  return useQuery({
    queryKey: ["jobs", runId],
    queryFn: () => client.jobs(runId),
    select: useCallback((jobs: Job[]) => jobs.map((job) => newer(news.get(job.name), job)), [news]),
  });
}

/** A job's state as the page shows it. */
export function standing({ state, cached }: Job): string {
  return cached && state === "succeeded" ? "cached" : state;
}

export function tally(jobs: Job[]): Record<string, number> {
  const counts: Record<string, number> = { cached: 0, succeeded: 0, running: 0, failed: 0 };
  for (const job of jobs) counts[standing(job)] = (counts[standing(job)] ?? 0) + 1;
  return counts;
}
