import type { Transaction } from "@crowdfarm/database";
import type { GraphJob } from "./graph.ts";
import { keyGraph } from "./keys.ts";
import type { Run } from "./queries/runs.ts";
import { cancelRun, pauseRun, resumeRun, retryRun, setPriority, supersedeRuns } from "./transitions/control-run.ts";
import type { Change } from "./transitions/show-lock.ts";
import { type NewRun, type SubmitOptions, submitRuns } from "./transitions/submit-run.ts";

/** What may be done to one show's runs while its lock is held. */
export interface FarmTransaction {
  db: Transaction;
  submit(graph: readonly GraphJob[], options?: SubmitOptions): Promise<Run>;
  /** In a number of queries that does not grow with theirs. The graphs are from `keyGraph`, for this show. */
  submitAll(runs: readonly NewRun[]): Promise<Run[]>;
  /** Ends those of the runs that are live. */
  supersede(runIds: readonly string[]): Promise<void>;
  /** This and the controls below throw `RunStateError` when the run's state forbids them. */
  cancel(runId: string): Promise<Run>;
  retry(runId: string): Promise<Run>;
  pause(runId: string): Promise<Run>;
  resume(runId: string): Promise<Run>;
  setPriority(runId: string, priority: number): Promise<Run>;
}

export function farmTransaction(change: Change): FarmTransaction {
  return {
    db: change.tx,
    submit: async (graph, options) =>
      (await submitRuns(change, [{ ...options, graph: keyGraph(change.show, graph) }]))[0],
    submitAll: (runs) => submitRuns(change, runs),
    supersede: (runIds) => supersedeRuns(change, runIds),
    cancel: (runId) => cancelRun(change, runId),
    retry: (runId) => retryRun(change, runId),
    pause: (runId) => pauseRun(change, runId),
    resume: (runId) => resumeRun(change, runId),
    setPriority: async (runId, priority) => setPriority(change, runId, priority),
  };
}
