// A revision on its way in. It is checked and planned outside the show's lock, which then only numbers and stores it.

import { canonicalJson, quote, suggest } from "@crowdfarm/common";
import { type KeyedJob, keyGraph } from "@crowdfarm/farm";
import { type Edit, SpecError, STAGES, type Stage } from "@crowdfarm/spec";
import { planShot, type Salts } from "@crowdfarm/stages";
import { StaleRevisionError } from "../errors.ts";
import type { Resolved } from "../resolver.ts";
import type { Head } from "./heads.ts";

export interface RunOptions {
  /** In place of the spec's. */
  priority?: number;
  /** Stages to run again although their results are cached. */
  force?: string[];
  /** Ends the shot's older unfinished runs. */
  supersede?: boolean;
}

export interface Draft extends Resolved, Omit<RunOptions, "force"> {
  forced: Stage[];
  /** The revisions that the shot may be at, 0 for a shot that is new; or any, so long as the shot exists. */
  basedOn?: number[] | "any";
  /** The parameter values that it tries, beside the shot's own revisions. */
  wedge?: Record<string, unknown>;
  idempotencyKey?: string;
  /** For a spec that did not mention edits: those that it took from the shot, which must still have them. */
  inherited?: Edit[];
}

export interface Planned extends Draft {
  head: Head;
  number: number;
  salts: Salts;
  graph: KeyedJob[];
}

/** Each once, in the order of the graph. */
export function checkStages(given: string[] = [], field = "force", stages: readonly Stage[] = STAGES): Stage[] {
  const unknown = given.filter((stage) => !stages.some((known) => known === stage));
  if (unknown.length === 0) return stages.filter((stage) => given.includes(stage));
  throw new SpecError(
    unknown.map((stage) => ({ field, message: `there is no stage ${quote(stage)}. ${suggest(stage, stages)}` })),
  );
}

/**
 * Returns a function that gives each draft of one show its number and graph. A draft that has a graph keeps it if it can.
 *
 * A revision inherits its head's salts, or else the next ordinary post would fall back to the result that was forced
 * away. A new salt names its revision, so a dry run finds the very keys that the submission will have.
 */
export function planner(headOf: (shot: string) => Head): (draft: Draft | Planned) => Planned {
  const taken = new Map<string, number>();
  return (draft) => {
    const { show, shot } = draft.checked.shot;
    const head = headOf(shot);
    checkBase(shot, head.revision, draft.basedOn);
    if (draft.inherited && canonicalJson(draft.inherited) !== canonicalJson(head.edits))
      throw new StaleRevisionError(`The edits of ${quote(shot)} have just changed. Post the spec again.`);
    const number = (taken.get(shot) ?? head.highest) + 1;
    const salts = { ...head.salts, ...Object.fromEntries(draft.forced.map((stage) => [stage, `${shot}@${number}`])) };
    const isPlanned = "graph" in draft && canonicalJson(draft.salts) === canonicalJson(salts);
    const graph = isPlanned ? draft.graph : keyGraph(show, planShot(draft.checked, salts));
    taken.set(shot, number);
    return { ...draft, head, number, salts, graph };
  };
}

export function checkBase(shot: string, revision: number, basedOn: Draft["basedOn"]): void {
  if (basedOn === undefined || (basedOn === "any" ? revision > 0 : basedOn.includes(revision))) return;
  throw new StaleRevisionError(
    revision === 0
      ? `The shot ${quote(shot)} has no revision yet. Post it without If-Match.`
      : `The shot ${quote(shot)} is now at revision ${revision}. Read that revision, and make your change to it.`,
  );
}

/** For work that builds on shots' latest revisions, and must begin again when somebody posts one meanwhile. */
export async function onLatest<Result>(work: () => Promise<Result>, mostTries = 5): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof StaleRevisionError) || tries === mostTries) throw error;
    }
  }
}
