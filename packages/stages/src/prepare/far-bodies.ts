import { AVERAGE_HEIGHT, FAR_BODIES, farBodyOf } from "@crowdfarm/character/recipe";
import { groupBy } from "@crowdfarm/common";
import type { CharacterSpec, Shot } from "@crowdfarm/spec";

export interface FarCharacters {
  /** The far one, then the farthest. None of the shot's own characters has their names. */
  bodies: { name: string; character: CharacterSpec }[];
  scale: number;
}

/** For each member of a cast of recipes, where the cast has more members than there are far bodies. */
export function farCharacters({ characters }: Shot): Map<string, FarCharacters> {
  const casts = groupBy(Object.entries(characters), ([, { of }]) => of);
  const members = [...casts].flatMap(([cast, own]) =>
    cast !== undefined && own.length > FAR_BODIES.length ? own : [],
  );
  return new Map(
    members.flatMap(([member, { recipe, height, tints: _tints, ...shared }]): [string, FarCharacters][] => {
      if (!recipe) return [];
      const bodies = [farBodyOf(recipe), farBodyOf(recipe, true)].map((body) => {
        let name = `${shared.of}_${body.name}`;
        while (Object.hasOwn(characters, name)) name += "_";
        // Each material's colour comes from the agent.
        return { name, character: { ...shared, recipe: body.recipe, tintMaterials: ["*"] } };
      });
      return [[member, { bodies, scale: (height ?? recipe.height) / AVERAGE_HEIGHT }]];
    }),
  );
}
