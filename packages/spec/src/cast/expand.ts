import { type PartialRecipe, settleRecipe } from "@crowdfarm/character/recipe";
import { type AssetSummary, HUMAN } from "@crowdfarm/importers/summary";
import type { SpawnSpec } from "@crowdfarm/place/plan";
import type { Choice } from "@crowdfarm/solvers/plan";
import type { CharacterSpec, WrittenCharacter } from "../character.ts";
import type { ElementSpec } from "../element.ts";
import type { SimulatedLayer } from "../layer.ts";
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
function expandChoices(choices: Choice, written: Record<string, WrittenCharacter>): Choice {
  const weights = new Map<string, number>();
  for (const { name, weight } of choices) {
    const cast = Object.hasOwn(written, name) ? written[name].cast : undefined;
    const members = cast ? memberNames(name, cast.count) : [name];
    for (const member of members) weights.set(member, (weights.get(member) ?? 0) + weight / members.length);
  }
  return [...weights].map(([name, weight]) => ({ name, weight }));
}

function expandSpawn<Spawn extends SpawnSpec>(spawn: Spawn, written: Record<string, WrittenCharacter>): Spawn {
  const members = (name: string) => expandChoices([{ name, weight: 1 }], written).map((member) => member.name);
  return {
    ...spawn,
    ...(spawn.characters && { characters: expandChoices(spawn.characters, written) }),
    ...(spawn.from && { from: spawn.from.flatMap(members) }),
  };
}

export function expandLayer<Layer extends SimulatedLayer>(
  layer: Layer,
  written: Record<string, WrittenCharacter>,
): Layer {
  const spawn = layer.spawn.map((own) => expandSpawn(own, written));
  return { ...layer, characters: expandChoices(layer.characters, written), spawn };
}

export function expandElement(element: ElementSpec, written: Record<string, WrittenCharacter>): ElementSpec {
  return {
    ...element,
    layers: element.layers.map((layer) => expandLayer(layer, written)),
    spawn: element.spawn.map((spawn) => expandSpawn(spawn, written)),
  };
}
