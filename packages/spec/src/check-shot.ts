import { isRecord } from "@crowdfarm/common";
import { type AssetSummary, builtinSummaries } from "@crowdfarm/importers/summary";
import { uniformCasts } from "./cast/check.ts";
import { expandCharacters, expandElement, expandLayer } from "./cast/expand.ts";
import { checkEditCount, editFaults } from "./check-edits.ts";
import { checkPlacing } from "./check-placing.ts";
import { checkReferences } from "./check-references.ts";
import { checkCrowdSize, checkLayerCount } from "./check-size.ts";
import { type Fault, fieldName, NOT_A_SPEC, parseWithFaults, SpecError } from "./faults.ts";
import { type Shot, shotSchema } from "./shot.ts";

export interface CheckedShot {
  shot: Shot;
  /** Of every asset that the shot names. */
  summaries: ReadonlyMap<string, AssetSummary>;
  warnings: Fault[];
}

/**
 * Takes a spec whose rig has been applied, and throws a `SpecError` that lists every fault. `uploaded` holds the assets
 * that the shot's show may use. `found` are faults that the caller knows of, and which stand for all others of their fields.
 */
export function checkShot(
  spec: unknown,
  uploaded: ReadonlyMap<string, AssetSummary>,
  found: Fault[] = [],
): CheckedShot {
  if (!isRecord(spec)) {
    throw new SpecError([NOT_A_SPEC]);
  }
  checkLayerCount(spec);
  const summaries = new Map([...uploaded, ...builtinSummaries]);
  const { data: written, faults } = parseWithFaults(shotSchema, spec);
  const references = checkReferences(spec, summaries);
  const all = [
    ...found,
    ...[...faults, ...references.faults].filter(({ field }) => !found.some((known) => known.field === field)),
  ];
  if (!written || all.length > 0) throw new SpecError(all);
  const shot: Shot = {
    ...written,
    characters: expandCharacters(written.characters, summaries),
    elements: written.elements.map((element) => expandElement(element, written.characters)),
    layers: written.layers.map((layer) => (layer.solver === "place" ? layer : expandLayer(layer, written.characters))),
  };
  const placing = checkPlacing(shot, summaries);
  if (placing.faults.length > 0) throw new SpecError(placing.faults);
  checkCrowdSize(shot, summaries);
  checkEditCount(shot);
  const idle = editFaults({ shot, summaries }).flatMap((fault) =>
    fault ? { ...fault, message: `the edit is kept, but does nothing, since ${fault.message}` } : [],
  );
  return {
    shot,
    summaries,
    warnings: [
      ...references.warnings,
      ...placing.warnings,
      ...uniformCasts(shot.characters),
      ...idleTints(shot),
      ...idle,
    ],
  };
}

function idleTints({ characters }: Shot): Fault[] {
  const names = Object.entries(characters).flatMap(([name, { reference, tints = {}, of = name }]) =>
    reference && Object.keys(tints).length > 0 ? [of] : [],
  );
  const message = "its tints show only in previews, since its materials are those of its reference";
  return [...new Set(names)].map((name) => ({ field: fieldName("characters", name), message }));
}
