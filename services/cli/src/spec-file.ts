import { randomUUID } from "node:crypto";
import path from "node:path";
import { ApiError, type SubmitOptions } from "@crowdfarm/client";
import { decodeText, InputError, isRecord } from "@crowdfarm/common";
import { assetFields, type Fault, nameSchema, parseSpecText, SpecError } from "@crowdfarm/spec";
import type { Asset, Plan, Run } from "@crowdfarm/spec/api";
import { type AssetFiles, assetId } from "@crowdfarm/stages";
import type { Connection } from "./connection.ts";
import { SpecFileError } from "./failure.ts";
import { readAsset, readUserFile } from "./local-files.ts";
import { note } from "./terminal/print.ts";
import { byteSize } from "./terminal/words.ts";

export interface SpecFile {
  file: string;
  spec: unknown;
}

/** An asset that is not a file here. The service judges these. */
const NOT_A_PATH = /^(sha256:|builtin:|lib:|\w+:\/\/)/;

export async function readSpecFile(file: string): Promise<SpecFile> {
  const text = decodeText(await readUserFile(file));
  if (text.includes("\0"))
    throw new InputError(`${file} is not text. A spec is a YAML or JSON file, such as shot.yaml.`);
  try {
    return { file, spec: parseSpecText(text) };
  } catch (error) {
    throw error instanceof SpecError ? new SpecFileError(file, error.faults) : error;
  }
}

export async function submitSpec(connection: Connection, specFile: SpecFile, options: SubmitOptions): Promise<Run> {
  await uploadAssets(connection, specFile);
  const key = randomUUID();
  return connection.call((client) => client.submit(specFile.spec, key, options)).catch(blame(specFile));
}

export async function planSpec(connection: Connection, specFile: SpecFile, options: SubmitOptions): Promise<Plan> {
  await uploadAssets(connection, specFile);
  return connection.call((client) => client.plan(specFile.spec, options)).catch(blame(specFile));
}

function faultsIn(error: unknown): Fault[] {
  if (error instanceof ApiError && error.problem.errors.length > 0) return error.problem.errors;
  throw error;
}

function blame({ file }: SpecFile) {
  return (error: unknown): never => {
    throw new SpecFileError(file, faultsIn(error));
  };
}

/** Puts ids in place of the spec's paths. If a file is at fault, throws that with all else that is wrong. */
export async function uploadAssets(
  connection: Connection,
  { file, spec }: SpecFile,
  upload = uploadIfNew,
): Promise<void> {
  const show = nameSchema.safeParse(isRecord(spec) ? spec.show : undefined).data;
  const paths = assetFields(spec).filter(({ value }) => !NOT_A_PATH.test(value));
  const uploads = new Map<string, Promise<string>>();
  const faults: Fault[] = [];
  for (const { field, value, replace } of paths) {
    const asset = path.isAbsolute(value) ? value : path.join(path.dirname(file), value);
    try {
      if (show === undefined) {
        // With no show to own it, an upload would go to the whole studio.
        await readAsset(asset);
        continue;
      }
      const uploaded = uploads.get(asset) ?? upload(connection, asset, show).then(({ id }) => id);
      uploads.set(asset, uploaded);
      replace(await uploaded);
    } catch (error) {
      const causes = error instanceof InputError ? [error] : faultsIn(error);
      faults.push(...causes.map(({ message }) => ({ field, message })));
    }
  }
  if (faults.length === 0 && show !== undefined) return;

  const others = await connection.call((client) => client.plan(spec)).then(() => [], faultsIn);
  // The service refuses every path that is still in the spec, which says nothing new.
  const left = new Set(assetFields(spec).flatMap(({ field, value }) => (NOT_A_PATH.test(value) ? [] : [field])));
  throw new SpecFileError(file, [...faults, ...others.filter(({ field }) => !left.has(field))]);
}

async function uploadIfNew(connection: Connection, file: string, show: string): Promise<Asset> {
  const asset = await readAsset(file);
  const found = await connection.call((client) => client.findAsset(assetId(asset), show));
  return found ?? sendAsset(connection, file, asset, show);
}

export function sendAsset(connection: Connection, file: string, asset: AssetFiles, show?: string): Promise<Asset> {
  const bytes = [...asset.files.values()].reduce((sum, content) => sum + content.length, 0);
  note(`Uploading ${file} (${byteSize(bytes)})`);
  return connection.call((client) => client.uploadAsset(asset, show));
}
