// Clears away old runs, and then the blobs that nothing names.
//
// Runs go under their show's lock, so no submission, retry or approval sees one half gone. Blobs are shared by all
// shows, and are written before the row that names them, so a lock cannot guard them. Time does:
//
// - Every write replaces its blob, even one that is there already, and so gives it a new time.
// - The clock is read before the names. A blob whose row the names miss was written by an attempt that was running then
//   or began later, or by an upload within the margin, so it is newer than the cut-off.
// - The store looks at a blob's time again as it deletes it.
import { Prisma, type Transaction } from "@crowdfarm/database";
import { blobsOfJobs, collectRuns, endedBefore, forgetWorkers, jobsOnlyOf, readClock } from "@crowdfarm/farm";
import type { GcReport } from "@crowdfarm/spec/api";
import { blobsOfAsset } from "@crowdfarm/stages";
import { type BlobStore, CorruptBlobError, MissingBlobError, type StoredFile } from "@crowdfarm/storage";
import { record } from "./audit.ts";
import type { Caller } from "./caller.ts";
import type { Studio } from "./studio.ts";

/** Covers an upload that is being stored, and storage whose clock is behind the database's. */
const MARGIN_MS = 15 * 60_000;
const WORKER_ABSENCE_MS = 7 * 86_400_000;
/** Jobs of the show can neither start nor finish while these are collected. */
const RUNS_AT_ONCE = 20;
const DELETES_AT_ONCE = 16;

export interface GcOptions {
  olderThanMs: number;
  dryRun: boolean;
  marginMs?: number;
}

export async function collectGarbage(studio: Studio, caller: Caller, options: GcOptions): Promise<GcReport> {
  const { db, farm, store } = studio;
  const { olderThanMs, dryRun, marginMs = MARGIN_MS } = options;
  const { now } = await readClock(db);
  const before = new Date(now.getTime() - olderThanMs);
  if (!dryRun) await record(db, caller, { action: "gc", show: null, target: "farm", detail: { before } });

  const runs: GcReport["runs"] = [];
  const wouldGo = new Set<string>();
  let jobs = 0;
  for (const [show, expired] of byShow(await expiredRuns(db, before))) {
    if (dryRun) {
      for (const id of await jobsOnlyOf(db, idsOf(expired))) wouldGo.add(id);
      for (const run of expired) runs.push(run);
      continue;
    }
    for (let from = 0; from < expired.length; from += RUNS_AT_ONCE) {
      await farm.transaction(show, async (tx) => {
        // One may have been approved or retried since.
        const still = await expiredRuns(tx.db, before, idsOf(expired.slice(from, from + RUNS_AT_ONCE)));
        jobs += await collectRuns(tx.db, idsOf(still));
        runs.push(...still);
      });
    }
  }
  const workers = await forgetWorkers(db, new Date(now.getTime() - WORKER_ABSENCE_MS), dryRun);

  const cutOff = new Date((await readClock(db)).settled.getTime() - marginMs);
  const swept = await sweep(store, await namedBlobs(studio, wouldGo), cutOff, dryRun);
  return { dryRun, before: before.toISOString(), runs, jobs: dryRun ? wouldGo.size : jobs, workers, ...swept };
}

function expiredRuns(db: Transaction, before: Date, among?: string[]): Promise<GcReport["runs"]> {
  return db.$queryRaw`
    SELECT runs.id, runs.show, coalesce(shots.name, catalog.name) AS shot,
      coalesce(revisions.number, catalog.number) AS revision
    FROM runs LEFT JOIN revisions ON revisions.run_id = runs.id LEFT JOIN shots ON shots.id = shot_id
      LEFT JOIN catalog_revisions AS catalog ON catalog.run_id = runs.id
    WHERE ${endedBefore(before)} ${among ? Prisma.sql`AND runs.id = ANY(${among}::text[])` : Prisma.empty}
      AND coalesce(revisions.run_id, catalog.run_id) IS NOT NULL AND approved_run_id IS DISTINCT FROM runs.id
      AND (NOT (runs.state = 'succeeded' OR runs.succeeded_before) OR revisions.wedge IS NOT NULL OR EXISTS (
        SELECT FROM revisions AS later JOIN runs AS its ON its.id = later.run_id
        WHERE later.shot_id = shots.id AND later.number > revisions.number AND its.state = 'succeeded'
          AND later.wedge IS NULL) OR EXISTS (
        SELECT FROM catalog_revisions AS later JOIN runs AS its ON its.id = later.run_id
        WHERE later.show = catalog.show AND later.name = catalog.name AND later.number > catalog.number
          AND its.state = 'succeeded'))
    ORDER BY runs.serial`;
}

const idsOf = (runs: GcReport["runs"]) => runs.map(({ id }) => id);

function byShow(runs: GcReport["runs"]): Map<string, GcReport["runs"]> {
  const shows = new Map(runs.map(({ show }): [string, GcReport["runs"]] => [show, []]));
  for (const run of runs) shows.get(run.show)?.push(run);
  return shows;
}

/** Split by a hash's first digits, since one Set holds only 16 million. */
class HashSet {
  readonly #parts = Array.from({ length: 256 }, () => new Set<string>());

  partFor(hash: string): Set<string> {
    return this.#parts[Number.parseInt(hash.slice(0, 2), 16)];
  }
}

async function namedBlobs({ db, store }: Studio, exceptJobs: ReadonlySet<string>): Promise<HashSet> {
  const named = new HashSet();
  const add = (hashes: string[]) => {
    for (const hash of hashes) named.partFor(hash).add(hash);
  };
  for await (const hashes of blobsOfJobs(db, exceptJobs)) add(hashes);
  for (const { id } of await db.asset.groupBy({ by: ["id"] })) {
    // An asset whose listing is lost is of no use until it is uploaded again, which writes all of it.
    add(await blobsOfAsset(id, (hash) => store.read(hash).catch(unlessLost)));
  }
  return named;
}

function unlessLost(error: unknown): undefined {
  if (!(error instanceof MissingBlobError || error instanceof CorruptBlobError)) throw error;
}

async function sweep(store: BlobStore, named: HashSet, cutOff: Date, dryRun: boolean) {
  const tally = () => ({ count: 0, bytes: 0 });
  const swept = { blobs: tally(), partialFiles: tally(), sparedBlobs: tally() };
  async function visit({ name, bytes, writtenAt, isPartial }: StoredFile): Promise<void> {
    if (!isPartial && named.partFor(name).has(name)) return;
    const goes = writtenAt < cutOff && (dryRun || (await store.delete(name, cutOff)));
    if (!goes && isPartial) return;
    const total = goes ? (isPartial ? swept.partialFiles : swept.blobs) : swept.sparedBlobs;
    total.count++;
    total.bytes += bytes;
  }
  // One that throws closes the listing, which stops the others.
  const files = store.list();
  await Promise.all(
    Array.from({ length: DELETES_AT_ONCE }, async () => {
      for await (const file of files) await visit(file);
    }),
  );
  return swept;
}
