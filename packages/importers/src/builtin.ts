import { buildCrawler, buildHuman, type Model, PROP_BUILDERS, withGaits } from "@crowdfarm/character";
import type { Warn } from "@crowdfarm/common";
import { InputError, quote, suggest } from "@crowdfarm/common";
import { type CharacterOptions, fit, matchesAny, warnOfUnmatched } from "./character.ts";
import { crawlerSummary } from "./crawler-summary.ts";
import { fileFault } from "./faults.ts";
import { HUMAN } from "./summary.ts";

const BUILDERS = new Map<string, typeof buildHuman>([
  [HUMAN, buildHuman],
  [crawlerSummary.file, buildCrawler],
  ...[...PROP_BUILDERS].map(([name, build]) => [`builtin:${name}`, build] as const),
]);

/** `name` is as in a spec, with or without its `builtin:`. A built-in character's meshes are named by material. */
export async function builtinCharacter(name: string, options: CharacterOptions, warn: Warn): Promise<Model> {
  const id = name.startsWith("builtin:") ? name : `builtin:${name}`;
  const build = BUILDERS.get(id);
  if (!build) throw new InputError(`There is no built-in character ${quote(id)}. ${suggest(id, [...BUILDERS.keys()])}`);
  if (options.lods?.length) throw fileFault(id, `it has its own levels of detail. Remove "lods".`);

  const built = build(options.recipe);
  const names = built.materials.map((material) => material.name);
  warnOfUnmatched("hide", options.hide, names, warn);
  const lods = built.lods.map((meshes) =>
    meshes.filter(({ material }) => !matchesAny(names[material], options.hide ?? [])),
  );
  if (lods[0].length === 0) throw fileFault(id, `"hide" hides every mesh. Leave at least one.`);
  // Small parts are gone from the coarse levels, and may be all that is left.
  const shown = lods.map((meshes) => (meshes.length > 0 ? meshes : lods[0]));
  const model = fit(id, { ...built, lods: shown }, options, warn);
  // Its gaits are known exactly, unless it has been turned away from +Z.
  return options.rotation?.some((degrees) => degrees % 360 !== 0) ? withGaits(model) : model;
}
