// A work area's shot file remembers the spec that it began from, so that submitting it cannot undo a colleague's change.
// It goes by the spec and not by the revision, since a redistribution makes a revision and changes nothing.

import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { canonicalJson, InputError, isRecord, sha256 } from "@crowdfarm/common";
import type { Connection } from "../connection.ts";
import { unlessNotFound } from "../failure.ts";
import { unlessMissing } from "../system-error.ts";

interface Base {
  show: string;
  shot: string;
  /** A hash. Null for a shot that was new. */
  spec: string | null;
}

const baseFileOf = (file: string) => path.join(path.dirname(file), `.${path.basename(file)}.base`);
const hashOf = (spec: unknown) => sha256(canonicalJson(spec));

export function writeBase(file: string, { show, shot }: Omit<Base, "spec">, spec: unknown): Promise<void> {
  const base: Base = { show, shot, spec: spec === undefined ? null : hashOf(spec) };
  return writeFile(baseFileOf(file), `${JSON.stringify(base)}\n`);
}

/** Undefined for a file outside a work area, or one that now names another shot. */
export async function readBase(file: string, spec: unknown): Promise<Base | undefined> {
  const text = await unlessMissing(readFile(baseFileOf(file), "utf8"));
  if (text === undefined || !isRecord(spec)) return undefined;
  try {
    const base: Base = JSON.parse(text);
    return base.show === String(spec.show) && base.shot === String(spec.shot) ? base : undefined;
  } catch {
    throw new InputError(`${baseFileOf(file)} is damaged. Delete it to submit without a check for others' changes.`);
  }
}

/** Returns the revision that the submission must follow. */
export async function checkBase(connection: Connection, base: Base, spec: unknown): Promise<number> {
  const { show, shot } = base;
  const status = await connection.call((client) => client.shot(show, shot).catch(unlessNotFound));
  if (!status) return 0;
  const latest = await connection.call((client) => client.revision(show, shot, status.revision));
  if ([base.spec, hashOf(spec)].includes(hashOf(latest.spec))) return latest.revision;
  throw new InputError(
    `${show} / ${shot} has been changed since this work area was made: it is at revision ${latest.revision}, by ${latest.run.user}. ` +
      'Nothing was submitted. "crowdfarm plan" shows what yours would change, and --overwrite submits it anyway.',
  );
}
