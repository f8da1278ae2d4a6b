import { isRecord, LIMITS, quote, suggest, theLimit } from "@crowdfarm/common";
import { type AssetSummary, builtinSummaries, type ModelSummary } from "@crowdfarm/importers/summary";
import type { z } from "zod";
import { expandCharacters } from "../cast/expand.ts";
import type { CharacterSpec } from "../character.ts";
import { checkCharacters } from "../check-references.ts";
import { Checker, validFields } from "../checker.ts";
import { findOwnClip } from "../clips.ts";
import { type Fault, fieldName, parseWithFaults, SpecError } from "../faults.ts";
import { catalogSchema } from "./schema.ts";

type Written = z.infer<typeof catalogSchema>;

export interface CheckedCatalog {
  /** Its casts are spelled out, and each character has the clips among its own, as it would in a shot. */
  catalog: Omit<Written, "characters" | "clips"> & { characters: Record<string, CharacterSpec>; clips: string[] };
  summaries: ReadonlyMap<string, AssetSummary>;
  warnings: Fault[];
}

/** Whether a document, checked or not, is meant as a catalog rather than a shot. */
export function isCatalog(spec: unknown): boolean {
  return isRecord(spec) && spec.catalog !== undefined;
}

/** As `checkShot`. */
export function checkCatalog(
  spec: Record<string, unknown>,
  uploaded: ReadonlyMap<string, AssetSummary>,
  found: Fault[] = [],
): CheckedCatalog {
  const summaries = new Map([...uploaded, ...builtinSummaries]);
  const { data: written, faults } = parseWithFaults(catalogSchema, spec);
  const checker = new Checker(summaries);
  const cast = checkCharacters(checker, isRecord(spec.characters) ? spec.characters : {});
  const files = new Set([...cast.values()].map(({ file }) => file));
  checkClips(checker, validFields({ clips: catalogSchema.shape.clips }, spec).clips ?? {}, [...files]);
  for (const field of ["characters", "clips"]) {
    const given = spec[field];
    if (isRecord(given) && Object.keys(given).length === 0) checker.fault(field, "must have at least 1 entry");
  }
  const others = [...faults, ...checker.faults].filter(({ field }) => !found.some((known) => known.field === field));
  if (!written || found.length + others.length > 0) throw new SpecError([...found, ...others]);

  const clips = Object.keys(written.clips);
  const members = Object.entries(expandCharacters(written.characters, summaries));
  if (members.length * clips.length > LIMITS.catalogPairs) {
    const message = `${members.length} characters by ${clips.length} clips are over ${theLimit("catalogPairs", "pairs")}. Split the catalog`;
    throw new SpecError([{ field: "clips", message }]);
  }
  const characters = members.map(([name, own]) => [name, { ...own, clips: { ...written.clips, ...own.clips } }]);
  const catalog = { ...written, clips, characters: Object.fromEntries(characters) };
  return { catalog, summaries, warnings: checker.warnings };
}

/** A clip that only some characters have is a gap in the inventory. One that none has is a mistake. */
function checkClips(checker: Checker, clips: Written["clips"], files: (ModelSummary | undefined)[]): void {
  const known = files.filter((file) => file !== undefined);
  if (known.length === 0 || known.length < files.length) return;
  for (const [alias, { name = alias }] of Object.entries(clips)) {
    if (known.some((file) => findOwnClip(file, name) !== undefined)) continue;
    const names = [...new Set(known.flatMap((file) => file.clips.map((clip) => clip.name)))];
    checker.fault(fieldName("clips", alias), `no character has a clip ${quote(name)}. ${suggest(name, names)}`);
  }
}
