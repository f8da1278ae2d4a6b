// A batch as a caller sees it: its part in the caller's shows.

import { LIMITS, quote } from "@crowdfarm/common";
import type { Prisma } from "@crowdfarm/database";
import { badCursor, cutPage, RUN_STATES, type Run } from "@crowdfarm/farm";
import type { BatchFailure, BatchSummary, SkippedShot } from "@crowdfarm/spec/api";
import { record } from "../audit.ts";
import { type Caller, maySee, visibleShows } from "../caller.ts";
import { NotFoundError } from "../errors.ts";
import type { PageRequest } from "../page.ts";
import { pageOfRuns } from "../runs.ts";
import type { Studio } from "../studio.ts";

type BatchRow = Prisma.BatchModel;
type Member = Pick<Run, "state" | "finishedAt"> & { progress: { done: number; total: number } };

export async function findBatch({ db }: Studio, caller: Caller, id: string): Promise<BatchRow> {
  const row = await db.batch.findUnique({ where: { id } });
  if (!row?.shows.some((show) => maySee(caller, show))) throw new NotFoundError(`There is no batch ${quote(id)}.`);
  return row;
}

function omittedFrom(row: BatchRow, caller: Caller) {
  const isVisible = ({ show }: { show: string | null }) =>
    (show === null ? row.shows : [show]).every((one) => maySee(caller, one));
  const [refused, skipped]: [BatchFailure[], SkippedShot[]] = [JSON.parse(row.refused), JSON.parse(row.skipped)];
  return { refused: refused.filter(isVisible), skipped: skipped.filter(isVisible) };
}

function summarize(row: BatchRow, caller: Caller, runs: Member[]) {
  const { id, title, user, createdAt } = row;
  const { refused, skipped } = omittedFrom(row, caller);
  const byState = Object.fromEntries(
    RUN_STATES.map((state) => [state, runs.filter((run) => run.state === state).length]),
  );
  const counts = { ...byState, refused: refused.length, skipped: skipped.length } as BatchSummary["counts"];
  const [done, total] = (["done", "total"] as const).map((key) =>
    runs.reduce((sum, { progress }) => sum + progress[key], 0),
  );
  const ends = [createdAt, ...runs.map(({ finishedAt }) => finishedAt)];
  const finishedAt = ends.includes(null) ? null : new Date(Math.max(...ends.map(Number)));
  const progress = { done, total, fraction: total === 0 ? 1 : done / total };
  return {
    id,
    kind: row.kind as BatchSummary["kind"],
    title,
    user,
    state: stateOf(counts, runs.length),
    progress,
    counts,
    createdAt,
    finishedAt,
  };
}

function stateOf(counts: BatchSummary["counts"], runs: number): Run["state"] {
  if (counts.running + counts.queued > 0) return counts.queued + counts.paused === runs ? "queued" : "running";
  if (counts.paused > 0) return "paused";
  if (counts.failed + counts.refused > 0) return "failed";
  return counts.cancelled > 0 ? "cancelled" : counts.superseded > 0 ? "superseded" : "succeeded";
}

async function summarizeAll({ db }: Studio, caller: Caller, rows: BatchRow[]) {
  const members = await db.$queryRaw<
    (Omit<Member, "progress"> & Member["progress"] & { batch: string; show: string })[]
  >`
    SELECT batch_id AS batch, runs.show, state::text, done, total, finished_at AS "finishedAt"
    FROM revisions JOIN runs ON runs.id = run_id WHERE batch_id = ANY(${rows.map(({ id }) => id)}::text[])`;
  return rows.map((row) => {
    const own = members.filter(({ batch, show }) => batch === row.id && maySee(caller, show));
    return summarize(
      row,
      caller,
      own.map((member) => ({ ...member, progress: member })),
    );
  });
}

export async function getBatchSummary(studio: Studio, caller: Caller, id: string) {
  const [summary] = await summarizeAll(studio, caller, [await findBatch(studio, caller, id)]);
  return summary;
}

/** Its runs are in the order in which they were submitted. */
export async function getBatch(studio: Studio, caller: Caller, id: string) {
  const row = await findBatch(studio, caller, id);
  const runs = (await pageOfRuns(studio, caller, { batch: id, limit: LIMITS.batchShots })).items.reverse();
  const { refused, skipped } = omittedFrom(row, caller);
  const failed = runs.flatMap(({ show, shot, id: run, failure }) =>
    failure ? { show, shot, index: null, run, ...failure, errors: [] } : [],
  );
  const longest = Math.max(
    ...runs.flatMap(({ finishedAt, etaSeconds }) => (finishedAt ? [] : (etaSeconds ?? Number.NaN))),
  );
  const etaSeconds = Number.isFinite(longest) ? longest : null;
  return { ...summarize(row, caller, runs), etaSeconds, runs, failures: [...refused, ...failed], skipped };
}

/** Newest first. */
export async function listBatches(
  studio: Studio,
  caller: Caller,
  filter: PageRequest & { show?: string; user?: string },
) {
  const { show, user, cursor, limit } = filter;
  const scope = visibleShows(caller, show);
  const shows = scope && { hasSome: scope.in };
  const after = cursor === undefined ? undefined : await studio.db.batch.findFirst({ where: { id: cursor, shows } });
  if (cursor !== undefined && !after) throw badCursor(cursor);
  const rows = await studio.db.batch.findMany({
    where: { shows, user, serial: { lt: after?.serial } },
    orderBy: { serial: "desc" },
    take: limit + 1,
  });
  const { items, next } = cutPage(rows, limit, ({ id }) => id);
  return { items: await summarizeAll(studio, caller, items), next };
}

const APPLIES_TO: Record<"cancel" | "retry", Run["state"][]> = {
  cancel: ["queued", "running", "paused"],
  retry: ["failed", "cancelled"],
};

/** Cancels its unfinished runs, or retries its failed and cancelled ones. */
export async function controlBatch(studio: Studio, caller: Caller, id: string, action: "cancel" | "retry") {
  const shows = (await findBatch(studio, caller, id)).shows.filter((show) => maySee(caller, show));
  await studio.farm.transactionAcross(shows, async (db, of) => {
    const revisions = await db.revision.findMany({
      where: {
        batchId: id,
        show: { in: shows },
        run: {
          state: { in: APPLIES_TO[action] },
          collectedAt: null,
          succeededBefore: action === "cancel" ? false : undefined,
        },
      },
      select: {
        show: true,
        number: true,
        shot: { select: { name: true } },
        run: { select: { id: true, state: true } },
      },
    });
    for (const { show, run } of revisions) await of(show)[action](run.id);
    const deeds = revisions.map(({ show, number, shot, run }) => {
      return { action, show, target: run.id, detail: { shot: shot.name, revision: number, was: run.state, batch: id } };
    });
    await record(db, caller, ...deeds);
  });
  return getBatch(studio, caller, id);
}
