import { AVERAGE_HEIGHT, FAR_BODIES, farBodyOf } from "@crowdfarm/character/recipe";
import { groupBy } from "@crowdfarm/common";
import type { CharacterSpec, Shot } from "@crowdfarm/spec";

export interface FarCharacter {
  /** None of the shot's own characters has it. */
  name: string;
  character: CharacterSpec;
  scale: number;
}

/** The far body of each member of a cast of recipes, where the cast has more members than there are far bodies. */
export function farCharacters({ characters }: Shot): Map<string, FarCharacter> {
  const casts = groupBy(Object.entries(characters), ([, { of }]) => of);
  const members = [...casts].flatMap(([cast, own]) =>
    cast !== undefined && own.length > FAR_BODIES.length ? own : [],
  );
  return new Map(
    members.flatMap(([member, { recipe, height, tints: _tints, ...shared }]): [string, FarCharacter][] => {
      if (!recipe) return [];
      const body = farBodyOf(recipe);
      let name = `${shared.of}_${body.name}`;
      while (Object.hasOwn(characters, name)) name += "_";
      // Each material's colour comes from the agent.
      const character = { ...shared, recipe: body.recipe, tintMaterials: ["*"] };
      return [[member, { name, character, scale: height === undefined ? body.scale : height / AVERAGE_HEIGHT }]];
    }),
  );
}
