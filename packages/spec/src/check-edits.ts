import { LIMITS, quote, suggest, theLimit } from "@crowdfarm/common";
import type { AssetSummary, ModelSummary } from "@crowdfarm/importers/summary";
import { findClip } from "./clips.ts";
import type { Edit } from "./edits.ts";
import { type Fault, SpecError } from "./faults.ts";
import { castOf } from "./layer-parts.ts";
import type { Shot } from "./shot.ts";

interface Checked {
  shot: Shot;
  summaries: ReadonlyMap<string, AssetSummary>;
}

export function swappedCharacters(edits: Edit[]): string[] {
  return edits.flatMap((edit) => (edit.op === "character" ? edit.character : []));
}

/** For each edit, why it cannot apply, if so. A new rig may take away what an edit names, so this refuses nothing. */
export function editFaults({ shot, summaries }: Checked): (Fault | undefined)[] {
  const layers = shot.layers.map(({ name }) => name);
  const characters = Object.keys(shot.characters);
  const casts = new Map(
    shot.layers.map((spec) => {
      const { name } = spec;
      const swapped = swappedCharacters(shot.edits.filter(({ layer }) => layer === name));
      const names = new Set([...castOf(shot, spec), ...swapped]);
      return [
        name,
        [...names].filter((member) => Object.hasOwn(shot.characters, member)).map((member) => shot.characters[member]),
      ];
    }),
  );
  const fileOf = (asset: string) => summaries.get(asset) as ModelSummary;

  return shot.edits.map((edit, i) => {
    const lacking = (field: string, place: string, name: string, known: string[]) => ({
      field: `edits[${i}].${field}`,
      message: `${place} has no ${field} ${quote(name)}. ${suggest(name, known)}`,
    });
    const cast = casts.get(edit.layer);
    if (!cast) return lacking("layer", "the shot", edit.layer, layers);
    if (edit.op === "character" && !characters.includes(edit.character))
      return lacking("character", "the shot", edit.character, characters);
    if (edit.op !== "clip" || cast.some(({ asset, clips }) => findClip(clips, fileOf(asset), edit.clip)))
      return undefined;
    const known = cast.flatMap(({ asset, clips }) => [
      ...Object.keys(clips),
      ...fileOf(asset).clips.map(({ name }) => name),
    ]);
    return lacking("clip", `the cast of ${quote(edit.layer)}`, edit.clip, [...new Set(known)]);
  });
}

/** Those that can apply, with their places in the spec: one layer's, or all. */
export function appliedEdits(checked: Checked, layer?: string): { edit: Edit; place: number }[] {
  const faults = editFaults(checked);
  return checked.shot.edits.flatMap((edit, place) =>
    !faults[place] && edit.layer === (layer ?? edit.layer) ? { edit, place } : [],
  );
}

export function checkEditCount({ edits }: Shot): void {
  const count = (some: Edit[]) => some.reduce((sum, { ids }) => sum + ids.length, 0);
  const refuse = (message: string) => {
    throw new SpecError([{ field: "edits", message }]);
  };
  if (edits.length > LIMITS.edits) refuse(`there are ${edits.length}, over ${theLimit("edits", "edits")}`);
  if (count(edits) > LIMITS.editedAgents)
    refuse(`they name ${count(edits)} agents, over ${theLimit("editedAgents", "ids")}. Change the layer instead`);
  const promoted = new Set(
    edits.flatMap(({ op, layer, ids }) => (op === "promote" ? ids.map((id) => `${id} ${layer}`) : [])),
  ).size;
  if (promoted > LIMITS.promotedAgents)
    refuse(
      `they promote ${promoted} agents, over ${theLimit("promotedAgents")}. Turn the layer's optimize off instead`,
    );
}
