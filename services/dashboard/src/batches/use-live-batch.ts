import type { Batch } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { newer } from "../api/newer.ts";
import { queries } from "../api/queries.ts";
import { ETA_REFRESH_MS, isLive } from "../api/runs.ts";
import { useClient } from "../api/session.ts";
import { useEvents } from "../api/use-events.ts";

export function useLiveBatch(id: string) {
  const client = useClient();
  const queryKey = ["batch", id];
  const query = useQuery({
    queryKey,
    queryFn: async () => {
      const { asOf } = await client.runs({ batch: id, limit: 1 });
      return { ...(await client.batch(id)), asOf };
    },
    refetchInterval: ({ state: { data } }) => (data && isLive(data) ? ETA_REFRESH_MS : false),
  });
  useEvents({ batch: id, changedSince: query.data?.asOf }, ({ runs, batch: summary }) => {
    const heard = new Map(runs.map((run) => [run.id, run]));
    const known = queries.getQueryData<Batch>(queryKey);
    if (!known) return;
    queries.setQueryData(queryKey, {
      ...known,
      ...summary,
      runs: known.runs.map((run) => newer(run, heard.get(run.id) ?? run)),
    });
    // No event holds the failures.
    if (summary && (summary.state !== known.state || summary.counts.failed !== known.counts.failed))
      void query.refetch();
  });
  return query;
}
