import type { Client } from "@crowdfarm/client";
import type { Run } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { useCallback, useRef } from "react";
import { queries } from "../api/queries.ts";
import { ETA_REFRESH_MS, isLive } from "../api/runs.ts";
import { useClient } from "../api/session.ts";
import { useEvents } from "../api/use-events.ts";
import { rowsOf, type ShotRows, withRuns } from "./shot-rows.ts";

interface Shots {
  rows: ShotRows;
  /** The rows hold every change before this. */
  asOf: string;
}

/** Of one show or of all: listed once, and then kept up to date by one stream. */
export function useShots(show: string | undefined) {
  const client = useClient();
  const queryKey = ["shots", show];
  const query = useQuery({
    queryKey,
    queryFn: () => listShots(client, show),
    staleTime: Number.POSITIVE_INFINITY,
    structuralSharing: false,
  });
  const hear = (runs: Run[], asOf?: string) =>
    queries.setQueryData<Shots>(
      queryKey,
      (known) => known && { rows: withRuns(known.rows, runs), asOf: asOf ?? known.asOf },
    );
  useEvents({ show, changedSince: query.data?.asOf }, ({ runs, asOf }) => hear(runs, asOf));

  // ETAs are not events, so those in view are asked for, all in one request.
  const inView = useRef<Run[]>([]);
  useQuery({
    queryKey: ["etas", show],
    queryFn: async () => {
      const id = inView.current.filter(isLive).map((run) => run.id);
      if (id.length > 0) hear((await client.runs({ id, limit: id.length })).items);
      return null;
    },
    refetchInterval: ETA_REFRESH_MS,
  });
  const onShown = useCallback((runs: Run[]) => {
    inView.current = runs;
  }, []);
  return { query, onShown };
}

async function listShots(client: Client, show: string | undefined): Promise<Shots> {
  // Taken first, so that the stream covers whatever changes during the listing.
  const { asOf } = await client.runs({ show, limit: 1 });
  const shows = show === undefined ? (await client.shows()).map((one) => one.show) : [show];
  const shots = await Promise.all(shows.map((name) => client.shots(name)));
  return { rows: rowsOf(shots.flat()), asOf };
}
