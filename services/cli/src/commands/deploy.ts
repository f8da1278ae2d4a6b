import { randomUUID } from "node:crypto";
import path from "node:path";
import type { SubmitOptions } from "@crowdfarm/client";
import { InputError, isRecord } from "@crowdfarm/common";
import { assetFields, paramAssetFields, showOf } from "@crowdfarm/spec";
import type { WaitFlags } from "../batches/make-batch.ts";
import { type Connection, withConnection } from "../connection.ts";
import { SpecFileError } from "../failure.ts";
import type { Reference } from "../flags.ts";
import { checkFolder } from "../output/folder.ts";
import { readParam } from "../param-text.ts";
import { blame, readSpecFile, type SpecFile } from "../spec-file.ts";
import { Uploader } from "../uploader.ts";
import { followSubmission } from "./follow.ts";
import { workOf } from "./run.ts";

interface Flags extends WaitFlags, SubmitOptions<boolean> {
  show?: string;
  shot?: string;
  param?: Record<string, string>;
  unpin?: boolean;
}

export async function deploy(rig: Reference, file: string | undefined, flags: Flags): Promise<void> {
  const { out, dryRun, priority, force, supersede } = flags;
  const specFile = file === undefined ? undefined : await readSpecFile(file);
  const show = flags.show ?? showOf(specFile?.spec);
  if (show === undefined || (!specFile && flags.shot === undefined))
    throw new InputError("Name the shot: with --show and --shot, or with a spec file that has them.");
  if (flags.unpin && rig.version !== undefined)
    throw new InputError("A version pins the shot, so it does not go with --unpin.");
  if (out !== undefined) await checkFolder(out);
  const options = { dryRun, priority, force, supersede, idempotencyKey: randomUUID() };
  const subject = { file: file ?? `${show} / ${flags.shot}` };
  await withConnection(
    async (connection) => {
      const { faults, ...own } = await ownFields(connection, rig, show, specFile, flags.param);
      if (faults.length > 0) throw new SpecFileError(subject.file, faults);
      const request = { version: flags.unpin ? null : rig.version, show, shot: flags.shot, ...own };
      const made = await connection
        .call((client) => client.rigs.deploy(rig.name, request, options))
        .catch(blame(subject));
      await followSubmission(connection, made, flags);
    },
    out === undefined ? undefined : workOf(flags),
  );
}

/** The shot's file and the parameters of the flags, with their files uploaded. */
async function ownFields(
  connection: Connection,
  rig: Reference,
  show: string,
  specFile: SpecFile | undefined,
  texts: Record<string, string> = {},
) {
  const uploader = new Uploader(connection);
  const declared = await uploader.paramsOf(rig, show);
  const params = Object.fromEntries(
    Object.entries(texts).map(([name, text]) => [name, text === "" ? null : readParam(text, declared, name)]),
  );
  const faults = await uploader.forFields(paramAssetFields({ rig: { params } }, declared), ".", show);
  if (!specFile) return { params, faults };
  const { file, spec } = specFile;
  if (!isRecord(spec)) throw new InputError(`${file} is not a spec, which is a mapping of fields.`);
  const fields = [...assetFields(spec), ...paramAssetFields(spec, declared)];
  return { spec, params, faults: [...faults, ...(await uploader.forFields(fields, path.dirname(file), show))] };
}
