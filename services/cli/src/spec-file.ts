import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import path from "node:path";
import type { Client, SubmitOptions } from "@crowdfarm/client";
import { decodeText } from "@crowdfarm/common";
import { type Fault, isCatalog, isPath, parseSpecText, referenceFields, SpecError, showOf } from "@crowdfarm/spec";
import type { Plan, Run } from "@crowdfarm/spec/api";
import type { Connection } from "./connection.ts";
import { faultsIn, SpecFileError } from "./failure.ts";
import { readUserFile } from "./local-files.ts";
import { type Upload, Uploader } from "./uploader.ts";
import { checkBase, readBase, writeBase } from "./work-area/base.ts";

export interface SpecFile {
  file: string;
  spec: unknown;
  /** Where a fault of `spec` is in the file, if the two differ. */
  locate?(fault: Fault): Fault;
}

export async function readSpecFile(file: string): Promise<SpecFile> {
  const text = decodeText(await readUserFile(file));
  try {
    const spec = parseSpecText(text);
    anchorReferences(spec, path.dirname(file));
    return { file, spec };
  } catch (error) {
    throw error instanceof SpecError ? new SpecFileError(file, error.faults) : error;
  }
}

/** As USD does: `./` and `../` are from the spec's folder, and so is a search path that is found there. */
export function anchorReferences(spec: unknown, folder: string): void {
  for (const { value, replace } of referenceFields(spec)) {
    const whole = path.resolve(folder, value);
    if (/^\.{0,2}\//.test(value) || existsSync(whole)) replace(whole);
  }
}

/** A spec is a shot's or a catalog's. */
function takerOf(client: Client, spec: unknown): Pick<Client, "submit"> {
  return isCatalog(spec) ? client.catalogs : client;
}

export async function submitSpec(
  connection: Connection,
  specFile: SpecFile,
  options: SubmitOptions & { overwrite?: boolean },
): Promise<Run> {
  const { file, spec } = specFile;
  await uploadAssets(connection, specFile);
  const base = await readBase(file, spec);
  const basedOn = base && !options.overwrite ? await checkBase(connection, base, spec) : undefined;
  const once = { ...options, basedOn, idempotencyKey: randomUUID() };
  const run = await connection.call((client) => takerOf(client, spec).submit(spec, once)).catch(blame(specFile));
  if (base) await writeBase(file, base, spec);
  return run;
}

export async function planSpec(connection: Connection, specFile: SpecFile, options: SubmitOptions): Promise<Plan> {
  await uploadAssets(connection, specFile);
  return connection
    .call((client) => takerOf(client, specFile.spec).submit(specFile.spec, { ...options, dryRun: true }))
    .catch(blame(specFile));
}

export function blame({ file, locate = (fault) => fault }: Omit<SpecFile, "spec">) {
  return (error: unknown): never => {
    throw new SpecFileError(file, faultsIn(error).map(locate));
  };
}

/** Puts ids in place of the spec's paths. If a file is at fault, throws that with all else that is wrong. */
export async function uploadAssets(connection: Connection, specFile: SpecFile, upload?: Upload): Promise<void> {
  const { file, spec, locate = (fault) => fault } = specFile;
  const uploader = new Uploader(connection, upload);
  const faults = await uploader.forShot(spec, path.dirname(file));
  if (faults.length === 0 && showOf(spec) !== undefined) return;

  const others = await connection
    .call((client) => takerOf(client, spec).submit(spec, { dryRun: true }))
    .then(() => [], faultsIn);
  // The service refuses every path that is still in the spec, which says nothing new.
  const left = new Set((await uploader.fieldsOf(spec)).flatMap(({ field, value }) => (isPath(value) ? [field] : [])));
  throw new SpecFileError(file, [...faults, ...others.filter(({ field }) => !left.has(field))].map(locate));
}
