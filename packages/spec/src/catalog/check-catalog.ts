import { isRecord, LIMITS, theLimit } from "@crowdfarm/common";
import { type AssetSummary, builtinSummaries, type ModelSummary } from "@crowdfarm/importers/summary";
import type { z } from "zod";
import { expandCharacters } from "../cast/expand.ts";
import { type CharacterSpec, characterSchema } from "../character.ts";
import { checkClipEntry } from "../check-clips.ts";
import { checkCharacters } from "../check-references.ts";
import { Checker, validFields } from "../checker.ts";
import { type Fault, fieldName, parseWithFaults, SpecError } from "../faults.ts";
import { type ClipSource, GapFinder } from "./gaps.ts";
import { catalogSchema } from "./schema.ts";

type Written = z.infer<typeof catalogSchema>;

export interface CatalogMember {
  name: string;
  /** As a shot would have it, with those of the catalog's clips that it can take. */
  character: CharacterSpec;
  /** Why it cannot take each of the others. */
  gaps: ReadonlyMap<string, string>;
}

export interface CheckedCatalog {
  catalog: Omit<Written, "characters" | "clips"> & { characters: CatalogMember[]; clips: string[] };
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
  for (const field of ["characters", "clips"]) {
    const given = spec[field];
    if (isRecord(given) && Object.keys(given).length === 0) checker.fault(field, "must have at least 1 entry");
  }
  const specs = isRecord(spec.characters) ? spec.characters : {};
  const cast = checkCharacters(checker, specs);
  const sources = checkSources(checker, validFields({ clips: catalogSchema.shape.clips }, spec).clips ?? {});
  checkPairs(Object.values(specs), sources.length);
  const gapsOf = findGaps(checker, sources, specs, (name) => cast.get(name)?.file);
  const others = [...faults, ...checker.faults].filter(({ field }) => !found.some((known) => known.field === field));
  if (!written || found.length + others.length > 0) throw new SpecError([...found, ...others]);

  const characters = Object.entries(expandCharacters(written.characters, summaries)).map(([name, own]) => {
    const gaps = gapsOf.get(own.of ?? name) ?? new Map();
    const given = Object.entries(written.clips).filter(([alias]) => !gaps.has(alias));
    return { name, character: { ...own, clips: { ...Object.fromEntries(given), ...own.clips } }, gaps };
  });
  const catalog = { ...written, characters, clips: Object.keys(written.clips) };
  return { catalog, summaries, warnings: checker.warnings };
}

/** Leaves out those whose asset is at fault. */
function checkSources(checker: Checker, clips: Written["clips"]): ClipSource[] {
  return Object.entries(clips).flatMap(([alias, entry]) => {
    const before = checker.faults.length;
    const file = checkClipEntry(checker, ["clips"], alias, entry);
    return checker.faults.length > before ? [] : { alias, entry, file };
  });
}

/** This comes before the gaps, which take time for every pair. */
function checkPairs(specs: unknown[], clips: number): void {
  const { cast } = characterSchema.shape;
  const characters = specs.reduce((sum: number, own) => sum + (validFields({ cast }, own).cast?.count ?? 1), 0);
  if (characters * clips <= LIMITS.catalogPairs) return;
  const message = `${characters} characters by ${clips} clips are over ${theLimit("catalogPairs", "pairs")}. Split the catalog`;
  throw new SpecError([{ field: "clips", message }]);
}

/** By character or cast. A clip that only some can take is a gap in the inventory. One that none can is a mistake. */
function findGaps(
  checker: Checker,
  sources: ClipSource[],
  specs: Record<string, unknown>,
  fileOf: (name: string) => ModelSummary | undefined,
) {
  const finder = new GapFinder();
  const gapsOf = new Map<string, Map<string, string>>();
  for (const [name, own] of Object.entries(specs)) {
    const file = fileOf(name);
    const { map, clips = {} } = validFields(characterSchema.shape, own);
    const gaps = sources.flatMap((source): [string, string][] => {
      const reason = file && !Object.hasOwn(clips, source.alias) && finder.find(source, file, map);
      return reason ? [[source.alias, reason]] : [];
    });
    gapsOf.set(name, new Map(gaps));
  }
  for (const { alias } of sources) {
    const reasons = [...gapsOf.values()].map((gaps) => gaps.get(alias));
    if (reasons.length > 0 && !reasons.includes(undefined))
      checker.fault(fieldName("clips", alias), `no character can take it: ${reasons[0]}`);
  }
  return gapsOf;
}
