import type * as api from "@crowdfarm/spec/api";
import { createParser } from "eventsource-parser";
import type { Transport } from "./transport.ts";

/** The events that arrived together, in order. There are none when the service only says that it is still there. */
export interface Changes {
  runs: api.Run[];
  /** Of the run that is followed. */
  jobs: api.Job[];
  /** The batch that is followed. */
  batch?: api.BatchSummary;
  /** Every change before this time has been given. */
  asOf?: string;
}

export interface WatchOptions {
  signal?: AbortSignal;
}

export async function* readEvents(
  http: Transport,
  query: api.EventsQuery,
  { signal }: WatchOptions = {},
): AsyncGenerator<Changes> {
  let changes: Changes = { runs: [], jobs: [], asOf: query.changedSince };
  const parser = createParser({
    onEvent({ id, event, data }) {
      changes.asOf = id;
      if (event === "run") changes.runs.push(JSON.parse(data));
      if (event === "job") changes.jobs.push(JSON.parse(data));
      if (event === "batch") changes.batch = JSON.parse(data);
    },
  });
  const decoder = new TextDecoder();
  for await (const bytes of http.stream(["events"], { query, signal })) {
    parser.feed(decoder.decode(bytes, { stream: true }));
    yield changes;
    changes = { runs: [], jobs: [], asOf: changes.asOf };
  }
}
