import { type Database, Prisma, RunState } from "@crowdfarm/database";
import { isStorable } from "../text.ts";
import { PAGE_SIZE, type Page, type PageOptions, readCursor, toPage } from "./page.ts";

export const RUN_STATES = Object.values(RunState) as [RunState, ...RunState[]];

export interface Run {
  id: string;
  show: string;
  user: string | null;
  state: RunState;
  priority: number;
  /** In jobs, cached ones included. */
  progress: { done: number; total: number; fraction: number };
  /** The job that failed the run, by its name in the run. */
  failure: { job: string; error: string } | null;
  createdAt: Date;
  updatedAt: Date;
  startedAt: Date | null;
  finishedAt: Date | null;
  /** When its jobs and files were cleared away. */
  collectedAt: Date | null;
}

export interface RunFilter extends PageOptions {
  show?: string;
  state?: RunState;
  /** For conditions on tables that refer to runs. */
  where?: Prisma.RunWhereInput;
}

export type RunRow = Omit<Prisma.RunModel, "serial" | "succeededBefore">;

/** Of the table `runs`: the columns of a `RunRow`. */
export const RUN_COLUMNS = Prisma.sql`
  runs.id, runs.show, runs."user", runs.state, runs.priority, runs.done, runs.total, runs.failed_job AS "failedJob",
  runs.error, runs.created_at AS "createdAt", runs.updated_at AS "updatedAt", runs.started_at AS "startedAt",
  runs.finished_at AS "finishedAt", runs.collected_at AS "collectedAt"`;

export function describeRun(row: RunRow): Run {
  const { id, show, user, state, priority, done, total, failedJob, error } = row;
  const { createdAt, updatedAt, startedAt, finishedAt, collectedAt } = row;
  const progress = { done, total, fraction: total === 0 ? 1 : done / total };
  const failure = failedJob === null || error === null ? null : { job: failedJob, error };
  return {
    id,
    show,
    user,
    state,
    priority,
    progress,
    failure,
    createdAt,
    updatedAt,
    startedAt,
    finishedAt,
    collectedAt,
  };
}

export async function getRun(db: Database, id: string): Promise<Run | undefined> {
  const row = isStorable(id) ? await db.run.findUnique({ where: { id } }) : null;
  return row ? describeRun(row) : undefined;
}

export async function listRuns(db: Database, filter: RunFilter): Promise<Page<Run>> {
  const { show, state, where = {}, after, limit = PAGE_SIZE } = filter;
  if (!isStorable(show ?? "")) return { items: [], next: null };
  const serial = after === undefined ? undefined : { lt: readCursor(after, /^(\d{1,15})$/)[0] };
  const rows = await db.run.findMany({
    where: { show, state, serial, AND: where },
    orderBy: { serial: "desc" },
    take: limit + 1,
  });
  return toPage(rows, limit, (row) => String(row.serial), describeRun);
}
