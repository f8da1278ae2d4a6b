import path from "node:path";
import { isRecord } from "@crowdfarm/common";
import { applyRig, faultText, parseRig, type Rig, rigAssetFields, SpecError } from "@crowdfarm/spec";
import { SpecFileError } from "./failure.ts";
import { readSpecFile, type SpecFile } from "./spec-file.ts";
import { note } from "./terminal/print.ts";
import { anchorPaths } from "./uploader.ts";

export function checkRigFile(file: string, rig: unknown): Rig {
  try {
    return parseRig(rig);
  } catch (error) {
    throw error instanceof SpecError ? new SpecFileError(file, error.faults) : error;
  }
}

/** A shot whose `rig` is `{ file, params }` has that file applied here, so that a rig can be tried before it is published. */
export async function readShotFile(file: string): Promise<SpecFile> {
  const { spec } = await readSpecFile(file);
  if (!isRecord(spec) || !isRecord(spec.rig) || spec.rig.file === undefined) return { file, spec };
  const { file: relative, params = {}, ...others } = spec.rig;
  const faults = [
    ...(typeof relative === "string" ? [] : [{ field: "rig.file", message: "must be a path" }]),
    ...(isRecord(params) ? [] : [{ field: "rig.params", message: "must be a mapping" }]),
    ...Object.keys(others).map((key) => ({
      field: `rig.${key}`,
      message: "does not go with `file`, which takes only `params`",
    })),
  ];
  if (faults.length > 0) throw new SpecFileError(file, faults);

  const rigFile = path.resolve(path.dirname(file), String(relative));
  const rig = checkRigFile(rigFile, (await readSpecFile(rigFile)).spec);
  anchorPaths(rigAssetFields(rig), path.dirname(rigFile));
  const applied = applyRig(spec, { ...rig, version: rig.version ?? 1 });
  if (applied.faults.length > 0) throw new SpecFileError(file, applied.faults);
  for (const warning of applied.warnings) note(`warning: ${faultText(warning)}`);
  return { file, spec: applied.spec, locate: applied.locate };
}
