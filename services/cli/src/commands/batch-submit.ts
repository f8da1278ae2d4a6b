import { readdir, stat } from "node:fs/promises";
import path from "node:path";
import { compareText, InputError, isRecord, spelledAs } from "@crowdfarm/common";
import { assetFields, type Fault, faultText, layOver, NOT_A_SPEC, paramAssetFields } from "@crowdfarm/spec";
import { type BatchFlags, makeBatch } from "../batches/make-batch.ts";
import { overBase } from "../batches/over-base.ts";
import { type Row, readShotList } from "../batches/shot-list.ts";
import { faultsIn, SpecFileError } from "../failure.ts";
import { readUserFile } from "../local-files.ts";
import { readParam } from "../param-text.ts";
import { readSpecFile } from "../spec-file.ts";
import { unlessMissing } from "../system-error.ts";
import { note } from "../terminal/print.ts";
import { anchorPaths, Uploader } from "../uploader.ts";

type Fields = Record<string, unknown>;

/** A shot as its file or row gives it. */
interface Draft extends Omit<Row, "line"> {
  source: string;
}

export async function submitBatch(source: string, flags: BatchFlags & { base?: string }): Promise<void> {
  const base = flags.base === undefined ? {} : await readFields(flags.base);
  const isFolder = (await unlessMissing(stat(source)))?.isDirectory();
  const drafts = isFolder ? await readFolder(source, flags.base) : await readList(source);
  if (drafts.length === 0)
    throw new InputError(
      `${source} holds no shots. Name a folder of .yaml or .json specs, or a shot list with a row for each shot.`,
    );
  if (base.show === undefined && drafts.every(({ fields, faults }) => faults.length === 0 && fields.show === undefined))
    throw new InputError(`No shot in ${source} has a show. Give each one, or name a spec that has it with --base.`);
  const folders = { own: isFolder ? source : path.dirname(source), base: path.dirname(flags.base ?? source) };

  await makeBatch(flags, async (connection) => {
    const uploader = new Uploader(connection);
    const shots: unknown[] = [];
    for (const draft of drafts) {
      // One that cannot be read is still sent, as its names alone, so that the batch counts it as refused.
      const { show = base.show, shot } = draft.fields;
      shots.push(draft.faults.length > 0 ? { show, shot } : await specOf(draft, base, folders, uploader));
    }
    const origins = drafts.map(({ source, faults }) => ({ source, errors: faults }));
    return {
      send: (client, options) =>
        client.submitBatch(shots, { ...options, origins }).catch((error: unknown) => {
          throw new SpecFileError(source, bySource(faultsIn(error), drafts));
        }),
    };
  });
}

/** Lays a draft over the base, and uploads its files. Their faults are added to the draft's. */
async function specOf(draft: Draft, base: Fields, folders: { own: string; base: string }, uploader: Uploader) {
  const texts = Object.entries(draft.params);
  const withParams = (params: Fields) => (texts.length > 0 ? layOver(draft.fields, { rig: { params } }) : draft.fields);
  const declared = await uploader.paramsOfShot(overBase(base, withParams(draft.params)));
  const values = texts.map(([written, text]) => {
    const name = spelledAs(written, Object.keys(declared)) ?? written;
    return [name, readParam(text, declared, name, { mark: draft.mark })];
  });
  const own = withParams(Object.fromEntries(values));
  if (folders.own !== folders.base) anchorPaths([...assetFields(own), ...paramAssetFields(own, declared)], folders.own);
  const spec = overBase(base, own);
  draft.faults.push(...(await uploader.forShot(spec, folders.base)));
  return spec;
}

/** When no shot has a show, the service refuses the whole request, and names the shots by their places in it. */
function bySource(faults: Fault[], drafts: Draft[]): Fault[] {
  const ofRequest = faults.filter(({ field }) => !field.startsWith("shots["));
  if (ofRequest.length > 0) return ofRequest;
  return drafts.flatMap((draft, index) => {
    const prefix = `shots[${index}]`;
    const found = faults.flatMap(({ field, message }) =>
      field.startsWith(prefix) ? { field: field.slice(prefix.length + 1), message } : [],
    );
    return (draft.faults.length > 0 ? draft.faults : found).map((fault) => ({
      field: draft.source,
      message: faultText(fault),
    }));
  });
}

async function readFields(file: string): Promise<Fields> {
  const { spec } = await readSpecFile(file);
  if (isRecord(spec)) return spec;
  throw new SpecFileError(file, [NOT_A_SPEC]);
}

async function readList(file: string): Promise<Draft[]> {
  const rows = readShotList(file, await readUserFile(file));
  return rows.map(({ line, ...row }) => ({ ...row, source: `${file}, line ${line}` }));
}

async function readFolder(folder: string, base: string | undefined): Promise<Draft[]> {
  const names = (await readdir(folder)).filter(
    (name) => /^[^.].*\.(ya?ml|json)$/i.test(name) && !name.endsWith(".schema.json"),
  );
  const drafts: Draft[] = [];
  for (const source of names.sort(compareText).map((name) => path.join(folder, name))) {
    if (base !== undefined && path.resolve(base) === path.resolve(source)) continue;
    try {
      const fields = await readFields(source);
      if (Object.hasOwn(fields, "template")) note(`Passing over ${source}, which is a rig.`);
      else drafts.push({ source, fields, params: {}, faults: [] });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const faults = error instanceof SpecFileError ? error.faults : [{ field: "", message: error.message }];
      drafts.push({ source, fields: {}, params: {}, faults });
    }
  }
  return drafts;
}
