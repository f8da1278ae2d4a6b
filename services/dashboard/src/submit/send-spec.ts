import { ApiError, type Client } from "@crowdfarm/client";
import { isRecord } from "@crowdfarm/common";
import { assetFields, type Fault, isPath, nameSchema, parseSpecText, SpecError } from "@crowdfarm/spec";
import type { Plan, Run } from "@crowdfarm/spec/api";
import { statusOf } from "../api/errors.ts";
import type { Uploads } from "./uploads.ts";

/** The revision that an edit began from. */
export type Base = Pick<Run, "show" | "shot" | "revision">;

export interface Draft {
  text: string;
  /** Where its paths start from, among the dropped files. */
  folder: string;
  base?: Base;
}

export type Outcome = { faults: Fault[] } | { plan: Plan } | { run: Run } | { overtaken: Base };

/** Uploads a draft's files and posts it. Throws only what is no fault of the draft. */
export async function sendSpec(
  client: Client,
  uploads: Uploads,
  { text, folder, base }: Draft,
  { dryRun, idempotencyKey }: { dryRun: boolean; idempotencyKey: string },
): Promise<Outcome> {
  let fileFaults: Fault[] = [];
  // The service refuses every path that is still in the spec, which says nothing new.
  let pathsLeft: string[] = [];
  try {
    const spec = parseSpecText(text);
    const fields = isRecord(spec) ? spec : {};
    // With no show to own it, an upload would go to the whole studio.
    const show = nameSchema.safeParse(fields.show).data;
    if (show !== undefined) fileFaults = await uploads.replacePaths(fields, show, folder);
    pathsLeft = [...fileFaults, ...assetFields(spec).filter(({ value }) => isPath(value))].map(({ field }) => field);

    // Under another name, it is a copy and not an edit.
    const basedOn = base && base.show === show && base.shot === fields.shot ? base.revision : undefined;
    if (!dryRun && pathsLeft.length === 0) return { run: await client.submit(spec, { basedOn, idempotencyKey }) };
    const plan = await client.submit(spec, { basedOn, dryRun: true });
    return fileFaults.length > 0 ? { faults: fileFaults } : { plan };
  } catch (error) {
    if (base && statusOf(error) === 412) {
      return { overtaken: { ...base, revision: (await client.shot(base.show, base.shot)).revision } };
    }
    if (error instanceof SpecError) return { faults: error.faults };
    if (!(error instanceof ApiError) || error.problem.errors.length === 0) throw error;
    return { faults: [...fileFaults, ...error.problem.errors.filter(({ field }) => !pathsLeft.includes(field))] };
  }
}
