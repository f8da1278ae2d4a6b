import type { Database } from "@crowdfarm/database";
import { type ReadyJob, readyJobsOf, whyRunsWait } from "../queries/waiting.ts";
import { WORKER_KINDS, type WorkerKind } from "../queries/workers.ts";
import { type Forecaster, type WorkLeft, workLeft } from "./forecaster.ts";

/** Each by run. */
export interface Outlook {
  secondsLeft: Map<string, number>;
  waitingFor: Map<string, string>;
}

export async function readOutlook(db: Database, forecaster: Forecaster, runIds: readonly string[]): Promise<Outlook> {
  if (runIds.length === 0) return { secondsLeft: new Map(), waitingFor: new Map() };
  const [kinds, left, ready] = await db.$prepared<[WorkerKind, WorkLeft, ReadyJob]>(
    WORKER_KINDS,
    workLeft(runIds),
    readyJobsOf(runIds),
  );
  return { secondsLeft: await forecaster.secondsLeft(left, kinds), waitingFor: whyRunsWait(ready, kinds) };
}
