import { randomUUID } from "node:crypto";
import { setImmediate as breathe } from "node:timers/promises";
import { canonicalJson, LIMITS, quote, sha256, theLimit } from "@crowdfarm/common";
import type { Transaction } from "@crowdfarm/database";
import { type Fault, SpecError, shotOf, showOf } from "@crowdfarm/spec";
import type { BatchFailure, BatchSummary, SkippedShot, Sources } from "@crowdfarm/spec/api";
import { record } from "../audit.ts";
import { type Caller, checkShow, maySee } from "../caller.ts";
import { resolveAfter } from "../edits/carry.ts";
import { ConflictError } from "../errors.ts";
import { titleOf } from "../repository/entries.ts";
import { type Resolved, Resolver, type Trial } from "../resolver.ts";
import { commitDrafts } from "../revisions/commit.ts";
import { checkStages, type Draft, onLatest, type Planned, planner, type RunOptions } from "../revisions/drafts.ts";
import { describePlans } from "../revisions/dry-run.ts";
import { type Head, NEW_SHOT, readHeads } from "../revisions/heads.ts";
import type { Studio } from "../studio.ts";
import { getBatch } from "./batches.ts";

interface Member extends Pick<Draft, "basedOn" | "wedge"> {
  spec: unknown;
  /** For a spec whose rig and assets are settled already. */
  resolved?: Resolved;
  index?: number;
  source?: string;
  /** What its sender has found. */
  errors?: Fault[];
  /** What the shot last ran on. */
  earlier?: Sources;
}

/** The shots that a request comes to, before any is checked. */
export interface Selection {
  title: string;
  members: Member[];
  trial?: Trial;
  refused?: BatchFailure[];
  skipped?: SkippedShot[];
}

export interface Order {
  kind: BatchSummary["kind"];
  /** All that was asked, to tell a repeat from another request under the same key. */
  request: unknown;
  supersedesByDefault?: boolean;
  select(): Promise<Selection>;
}

export function checkBatchSize(shots: number): void {
  if (shots <= LIMITS.batchShots) return;
  throw new SpecError([
    { field: "", message: `the batch has ${shots} shots, over ${theLimit("batchShots", "shots")}. Split it` },
  ]);
}

export function refusal(
  shot: Pick<BatchFailure, "show" | "shot" | "index" | "source">,
  { message, faults }: SpecError,
): BatchFailure {
  return { ...shot, run: null, job: null, error: message, errors: faults };
}

/** A shot that follows gets whatever is blessed, so a batch can change more than it was asked to. */
function otherMoves(earlier: Sources, now: Sources, trial?: Trial): Fault[] {
  const followed = ({ rig, assets }: Sources) =>
    [...(rig ? [{ ...rig, kind: "rig" }] : []), ...assets.map((asset) => ({ ...asset, kind: "asset" }))].filter(
      ({ kind, name, pinned }) => !pinned && !(kind === trial?.kind && name === trial.name),
    );
  return followed(now).flatMap(({ kind, name, version }) => {
    const was = followed(earlier).find((source) => source.kind === kind && source.name === name)?.version ?? version;
    const message = `the ${titleOf({ kind, name })} changes too, from version ${was} to the blessed ${version}`;
    return was === version ? [] : { field: "", message };
  });
}

/** One shot's faults refuse that shot alone. */
async function draftAll(studio: Studio, caller: Caller, order: Order, options: RunOptions) {
  const { priority, supersede = order.supersedesByDefault } = options;
  const forced = checkStages(options.force);
  const { title, members, trial, refused = [], skipped = [] } = await order.select();
  checkBatchSize(members.length);
  const asked = members.map((member) => ({
    ...member,
    show: showOf(member.spec) ?? null,
    shot: shotOf(member.spec) ?? null,
  }));
  const named = asked.filter(({ show }) => show === null || maySee(caller, show));
  const shows = [...new Set([...named, ...refused, ...skipped].flatMap(({ show }) => show ?? []))];
  for (const { show, shot, index = null, source } of asked) {
    if (show === null || maySee(caller, show)) continue;
    if (shows.length === 0) checkShow(caller, show);
    const fault = { field: "show", message: `this token may not submit to ${quote(show)}` };
    refused.push(refusal({ show: null, shot, index, source }, new SpecError([fault])));
  }
  const heads = new Map<string | null, (shot: string) => Head>();
  const planners = new Map<string, ReturnType<typeof planner>>();
  for (const show of shows) {
    const shots = named.flatMap((member) => (member.show === show ? (member.shot ?? []) : []));
    const headOf = await readHeads(studio.db, show, shots);
    heads.set(show, headOf);
    planners.set(show, planner(headOf));
  }

  const resolver = new Resolver(studio, trial);
  const drafts: Planned[] = [];
  const seen = new Set<string>();
  let jobs = 0;
  for (const {
    spec,
    index = null,
    source,
    errors = [],
    earlier,
    show,
    shot,
    basedOn,
    wedge,
    resolved: settled,
  } of named) {
    // Planning holds the thread, so the requests that have come meanwhile are let in between shots.
    await breathe();
    try {
      if (errors.length > 0) throw new SpecError(errors);
      const resolved =
        settled ?? (await resolveAfter(studio, resolver, heads.get(show)?.(shot ?? "") ?? NEW_SHOT, spec));
      if (earlier) resolved.checked.warnings.push(...otherMoves(earlier, resolved.sources, trial));
      const key = canonicalJson([show, shot, wedge]);
      if (seen.has(key))
        throw new SpecError([{ field: "shot", message: `${quote(shot ?? "")} is in the batch twice` }]);
      const plan = planners.get(resolved.checked.shot.show) as ReturnType<typeof planner>;
      drafts.push(plan({ ...resolved, forced, priority, supersede, basedOn, wedge }));
      seen.add(key);
      jobs += drafts[drafts.length - 1].graph.length;
    } catch (error) {
      if (!(error instanceof SpecError)) throw error;
      refused.push(refusal({ show, shot, index, source }, error));
    }
    if (jobs > LIMITS.batchJobs)
      throw new SpecError([{ field: "", message: `the batch is over ${theLimit("batchJobs", "jobs")}. Split it` }]);
  }
  // A batch that is of no show could be shown to nobody.
  if (shows.length === 0) {
    const placed = ({ index, errors }: BatchFailure) =>
      errors.map(({ field, message }) => ({
        field: index === null ? field : `shots[${index}]${field && `.${field}`}`,
        message,
      }));
    throw new SpecError(refused.flatMap(placed));
  }
  return { title, shows, drafts, refused, skipped };
}

/** What submitting would do. Writes nothing. */
export async function planBatch(studio: Studio, caller: Caller, order: Order, options: RunOptions) {
  const { drafts, refused, skipped } = await onLatest(() => draftAll(studio, caller, order, options));
  const shots = await describePlans(studio, drafts);
  const count = (isCached: boolean) =>
    new Set(shots.flatMap(({ jobs }) => jobs.flatMap(({ id, cached }) => (cached === isCached ? id : [])))).size;
  return { shots, failures: refused, skipped, jobs: { run: count(false), cached: count(true) } };
}

/** The batch and all its runs are made together, or none is. */
export async function submitBatch(
  studio: Studio,
  caller: Caller,
  order: Order,
  asked: RunOptions & { idempotencyKey?: string },
) {
  const { idempotencyKey, ...options } = asked;
  const { user } = caller;
  const requestHash = sha256(canonicalJson([order.kind, order.request, options, caller.shows]));

  async function findRepeat(db: Transaction): Promise<string | undefined> {
    const earlier =
      idempotencyKey === undefined
        ? null
        : await db.batch.findUnique({ where: { user_idempotencyKey: { user, idempotencyKey } } });
    if (!earlier || earlier.requestHash === requestHash) return earlier?.id;
    throw new ConflictError(
      `The Idempotency-Key ${quote(idempotencyKey ?? "")} was used for another request. Use a new key.`,
    );
  }

  async function commit(): Promise<string> {
    const { title, shows, drafts, refused, skipped } = await draftAll(studio, caller, order, options);
    return studio.farm.transactionAcross(shows, async (db, of) => {
      const repeated = await findRepeat(db);
      if (repeated) return repeated;
      const [id, { kind }] = [randomUUID(), order];
      const omitted = { refused: JSON.stringify(refused), skipped: JSON.stringify(skipped) };
      await db.batch.createMany({ data: { id, kind, title, user, shows, idempotencyKey, requestHash, ...omitted } });
      for (const show of shows) {
        const own = drafts.filter(({ checked }) => checked.shot.show === show);
        if (own.length > 0) await commitDrafts(of(show), caller, show, own, id);
        await record(db, caller, { action: kind, show, target: id, detail: { title, shots: own.length } });
      }
      return id;
    });
  }
  return getBatch(studio, caller, await onLatest(async () => (await findRepeat(studio.db)) ?? commit()));
}
