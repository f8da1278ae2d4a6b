import type { Page } from "@crowdfarm/farm";
import { type Caller, pageOfRuns, type Studio } from "@crowdfarm/production";
import { jobEventSchema, runSchema } from "@crowdfarm/spec/api";

/** A run or a job as it now stands. */
export interface Change {
  event: "run" | "job";
  /** Tells it from every other run and job. */
  key: string;
  show: string;
  runId: string;
  /** Of a run. */
  batch?: string | null;
  updatedAt: Date;
  /** JSON, on one line. */
  data: string;
}

interface Scope {
  since: Date;
  show?: string;
  run?: string;
  batch?: string;
  /** The runs whose jobs are wanted too. The caller must be known to be allowed them. */
  followed: { id: string; show: string }[];
}

const limit = 200;

/** A page at a time. A run's jobs are read after it and given before it, so that none trails the news of its end. */
export async function* readChanges(studio: Studio, caller: Caller, scope: Scope): AsyncGenerator<Change[]> {
  const { since: changedSince, show, batch } = scope;
  const id = scope.run === undefined ? undefined : [scope.run];
  const unread = new Map(scope.followed.map((run) => [run.id, run.show]));

  async function* jobsOf(runId: string) {
    const show = unread.get(runId);
    if (show === undefined) return;
    unread.delete(runId);
    for await (const jobs of pages((after) => studio.farm.listJobs(runId, { changedSince, after, limit }))) {
      yield jobs.map((job): Change => {
        const data = JSON.stringify(jobEventSchema.encode({ ...job, run: runId }));
        return { event: "job", key: `${runId}/${job.name}`, show, runId, updatedAt: job.updatedAt, data };
      });
    }
  }

  for await (const runs of pages((cursor) =>
    pageOfRuns(studio, caller, { id, show, batch, changedSince, cursor, limit }),
  )) {
    for (const run of runs) yield* jobsOf(run.id);
    yield runs.map((run): Change => {
      const data = JSON.stringify(runSchema.encode(run));
      return {
        event: "run",
        key: run.id,
        show: run.show,
        runId: run.id,
        batch: run.batch,
        updatedAt: run.updatedAt,
        data,
      };
    });
  }

  // A job may start or be handed back without a change to its run.
  if (unread.size === 0) return;
  const where = { runId: { in: [...unread.keys()] }, job: { updatedAt: { gte: changedSince } } };
  for (const { runId } of await studio.db.runJob.groupBy({ by: ["runId"], where })) yield* jobsOf(runId);
}

async function* pages<Item>(read: (cursor: string | undefined) => Promise<Page<Item>>): AsyncGenerator<Item[]> {
  let cursor: string | undefined;
  do {
    const { items, next } = await read(cursor);
    if (items.length > 0) yield items;
    cursor = next ?? undefined;
  } while (cursor !== undefined);
}
