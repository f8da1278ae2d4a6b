import { type PartialRecipe, settleRecipe } from "@crowdfarm/character/recipe";
import { type AssetSummary, HUMAN } from "@crowdfarm/importers/summary";
import type { CharacterSpec, WrittenCharacter } from "../character.ts";
import type { LayerSpec } from "../layer.ts";
import { diceOf } from "./dice.ts";
import { drawRecipe } from "./draw-recipe.ts";
import { drawVariant } from "./draw-variant.ts";

export function memberNames(cast: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${cast}_${String(index + 1).padStart(3, "0")}`);
}

/**
 * Takes characters that have passed their checks. Each cast gives way to its members, and each recipe, inline or in a
 * file, is settled and put on the built-in human.
 */
export function expandCharacters(
  written: Record<string, WrittenCharacter>,
  summaries: ReadonlyMap<string, AssetSummary>,
): Record<string, CharacterSpec> {
  const entries = Object.entries(written).flatMap(([name, { cast, recipe, ...own }]): [string, CharacterSpec][] => {
    const file = summaries.get(own.asset);
    const filed: PartialRecipe = file?.kind === "recipe" ? file.recipe : {};
    const fixed = { ...filed, ...recipe, colors: { ...filed.colors, ...recipe?.colors } };
    const isHuman = own.asset === HUMAN || file?.kind === "recipe";
    if (!cast) return [[name, isHuman ? { ...own, asset: HUMAN, recipe: settleRecipe(fixed) } : own]];
    const dice = diceOf(cast.seed, name);
    return memberNames(name, cast.count).map((member, index) => {
      const drawn = isHuman
        ? { ...own, asset: HUMAN, recipe: drawRecipe(cast, fixed, dice(index)) }
        : drawVariant(cast, own, dice(index));
      return [member, { ...drawn, of: name }];
    });
  });
  return Object.fromEntries(entries);
}

/** Puts the members of each cast that is named in its place. They share its weight. */
export function expandChoices(
  choices: LayerSpec["characters"],
  written: Record<string, WrittenCharacter>,
): LayerSpec["characters"] {
  const weights = new Map<string, number>();
  for (const { name, weight } of choices) {
    const cast = Object.hasOwn(written, name) ? written[name].cast : undefined;
    const members = cast ? memberNames(name, cast.count) : [name];
    for (const member of members) weights.set(member, (weights.get(member) ?? 0) + weight / members.length);
  }
  return [...weights].map(([name, weight]) => ({ name, weight }));
}
