import type { Recipe } from "../recipe/recipe.ts";
import type { Proportions } from "./proportions.ts";

/**
 * Each level of detail is drawn afresh with fewer rings and segments, not simplified from a finer one, so no level can
 * push one surface through another.
 */
export const LEVELS = [0, 1, 2, 3] as const;

export type Level = (typeof LEVELS)[number];

/** One person, to be drawn at one level of detail. */
export interface Figure {
  recipe: Recipe;
  body: Proportions;
  level: Level;
}

/** Something, and the coarsest level that has it. */
export type Ranked<T> = [coarsest: Level, value: T];

export function keptAt<T>(level: Level, ranked: Ranked<T>[]): T[] {
  return ranked.filter(([coarsest]) => level <= coarsest).map(([, value]) => value);
}
