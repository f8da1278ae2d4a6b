import type { Job, Run } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { newer } from "./newer.ts";
import { queries } from "./queries.ts";
import { useClient } from "./session.ts";
import { useEvents } from "./use-events.ts";

/** An ETA changes without an event. */
export const ETA_REFRESH_MS = 4000;

export function isLive({ state }: Pick<Run, "state">): boolean {
  return state === "queued" || state === "running" || state === "paused";
}

/** Shows a run as the service has just given it, wherever `useLiveRun` holds it. */
export function rememberRun(run: Run): void {
  queries.setQueryData<Run>(["run", run.id], (known) => newer(known, run));
}

/** A run, kept up to date. Each use holds a stream open, so pass the run down rather than asking again. */
export function useLiveRun(id: string | undefined, onJobs?: (jobs: Job[]) => void) {
  const client = useClient();
  const query = useQuery({
    queryKey: ["run", id],
    queryFn: async () => {
      const run = await client.run(id as string);
      return newer(queries.getQueryData<Run>(["run", id]), run);
    },
    enabled: id !== undefined,
    refetchInterval: ({ state: { data } }) => (data && isLive(data) ? ETA_REFRESH_MS : false),
  });
  useEvents({ run: id, changedSince: query.data?.updatedAt }, ({ runs, jobs }) => {
    if (jobs.length > 0) onJobs?.(jobs);
    for (const run of runs) rememberRun(run);
  });
  return query;
}
