// Each change builds on the revision of the run that it names, so it is refused once the shot has moved on.
import { randomUUID } from "node:crypto";
import type { Client, SubmitOptions } from "@crowdfarm/client";
import { counted, InputError, quote } from "@crowdfarm/common";
import type { Edit, EditRequest, Plan, Run, SelectRequest } from "@crowdfarm/spec/api";
import { type BatchFlags, makeBatch, type WaitFlags } from "../batches/make-batch.ts";
import { type Connection, callService, withConnection } from "../connection.ts";
import { checkFolder } from "../output/folder.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { table } from "../terminal/words.ts";
import { followSubmission } from "./follow.ts";
import { workOf } from "./run.ts";

type Flags = WaitFlags & Pick<SubmitOptions<boolean>, "dryRun" | "priority"> & { onLatest?: boolean };
type Send = (client: Client, run: Run, options: SubmitOptions<boolean> & { basedOn?: number }) => Promise<Plan | Run>;

interface AddFlags extends Flags, SelectRequest {
  ids?: number[];
  note?: string;
  to?: string;
  by?: unknown;
  color?: unknown;
  offset?: number;
  speed?: number;
}

async function revise(
  runId: string,
  flags: Flags,
  prepare: (connection: Connection, run: Run) => Promise<Send>,
): Promise<void> {
  const { out, dryRun, priority } = flags;
  if (out !== undefined) await checkFolder(out);
  await withConnection(
    async (connection) => {
      const run = await connection.call((client) => client.run(runId));
      if (run.wedge && !flags.onLatest)
        throw new InputError(`Run ${runId} stands beside its shot's revisions, as a wedge does. Edit the latest run.`);
      const send = await prepare(connection, run);
      const basedOn = flags.onLatest ? undefined : run.revision;
      const options = { dryRun, priority, basedOn, idempotencyKey: randomUUID() };
      await followSubmission(connection, await connection.call((client) => send(client, run, options)), flags);
    },
    out === undefined ? undefined : workOf(flags),
  );
}

function sending(request: EditRequest): Send {
  return (client, { show, shot }, options) => client.review.edit(show, shot, request, options);
}

export function add(op: string, runId: string, flags: AddFlags): Promise<void> {
  const { out, json, dryRun, priority, slots, tag, onLatest, ...rest } = flags;
  const { ids, note: why, to, by, color, offset, speed, ...request } = rest;
  const { layer, ...others } = request;
  if (ids && (layer === undefined || Object.keys(others).length > 0))
    throw new InputError("--ids goes with --layer, and with no other way to select.");
  if (!ids && Object.keys(request).length === 0)
    throw new InputError("Say which agents: with --layer and --ids, --frame and --point, --taller-than or the like.");
  return revise(runId, flags, async (connection, run) => {
    const { layers } = ids
      ? { layers: [{ layer, ids }] }
      : await connection.call((client) => client.review.select(runId, request));
    if (layers.length === 0) throw new InputError("No agent meets the conditions, so nothing was edited.");
    if (onLatest) await connection.call((client) => checkSameAgents(client, run, layers));
    note(...layers.map((some) => `${op}: ${counted(some.ids.length, "agent")} of ${some.layer}`));
    const fields = { op, note: why, by, color, offset, speed, ...(to !== undefined && { [op]: to }) };
    // The service checks them.
    return sending({ add: layers.map((some) => ({ ...some, ...fields }) as Edit) });
  });
}

/** In another simulation the same ids stand elsewhere, and an edit of them would not even be reported as stale. */
async function checkSameAgents(client: Client, run: Run, layers: { layer?: string }[]): Promise<void> {
  const { latestRun } = await client.shot(run.show, run.shot);
  const both = await Promise.all([run, latestRun].map(({ id }) => client.jobs(id)));
  for (const { layer = "" } of layers) {
    const [seen, latest] = both.map((jobs) => jobs.find(({ name }) => name === `simulate/${layer}`)?.id);
    if (seen !== latest) {
      throw new InputError(
        `The latest revision has another simulation of ${quote(layer)}, so nothing was edited. Select in its run, ${latestRun.id}.`,
      );
    }
  }
}

export function change(runId: string, request: EditRequest, flags: Flags): Promise<void> {
  return revise(runId, flags, async () => sending(request));
}

export function undo(runId: string, flags: Flags & { to?: number }): Promise<void> {
  const send: Send = (client, { show, shot }, options) =>
    client.review.undo(show, shot, { revision: flags.to }, options);
  return revise(runId, flags, async () => send);
}

export function copy(runId: string, places: number[], { to: shots, ...flags }: BatchFlags & { to?: string[] }) {
  return makeBatch(flags, async (connection) => {
    const { show, shot, revision: basedOn } = await connection.call((client) => client.run(runId));
    const request = { shots, edits: places.length > 0 ? places : undefined };
    return { send: (client, options) => client.review.copyEdits(show, shot, request, { ...options, basedOn }) };
  });
}

const MOST_IDS_LISTED = 8;

export async function list(runId: string, { json }: { json?: boolean }): Promise<void> {
  const found = await callService((client) => client.review.edits(runId));
  if (json) return printJson(found);
  if (found.edits.length === 0) return print("The run has no edits.");
  const rows = found.edits.map(({ edit, state, problem }, place) => {
    const { op, layer, ids, was: _was, pivot: _pivot, ...own } = edit as Edit & { pivot?: number };
    const agents = ids.length > MOST_IDS_LISTED ? counted(ids.length, "agent") : ids.join(",");
    const detail = Object.entries(own).map(([field, value]) => `${field} ${value}`);
    return [place, op, layer, agents, detail.join(", "), problem ? `${state}: ${problem}` : state];
  });
  print(...table([["", "Edit", "Layer", "Agents", "", "State"], ...rows]));
}
