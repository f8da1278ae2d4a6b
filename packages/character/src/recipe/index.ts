// What a recipe is. Specs are checked with this, so nothing here loads mesh code.

export * from "./far-bodies.ts";
export * from "./palettes.ts";
export * from "./recipe.ts";
