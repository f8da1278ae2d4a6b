import type { Recipe } from "@crowdfarm/character/recipe";
import { toYaml } from "@crowdfarm/spec";

/** A version in the library. */
export interface Source {
  name: string;
  version: number;
  show?: string;
}

export function recipeFile(name: string, recipe: Recipe) {
  // A name may hold what a file's name may not.
  const main = `${name.replace(/[^\p{L}\p{N}_-]+/gu, "_")}.recipe.yaml`;
  return { main, bytes: new TextEncoder().encode(toYaml(recipe)) };
}
