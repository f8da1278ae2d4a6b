import { HEIGHT_RANGE } from "@crowdfarm/character/recipe";
import { groupBy, isRecord, LIMITS, quote, theLimit } from "@crowdfarm/common";
import { builtinSummaries, HUMAN, type ModelSummary } from "@crowdfarm/importers/summary";
import { type CharacterSpec, characterSchema } from "../character.ts";
import { checkName, checkPatterns } from "../check-names.ts";
import { type Checker, validFields } from "../checker.ts";
import { type Fault, fieldName } from "../faults.ts";
import { memberNames } from "./expand.ts";
import { castSchema, fileDistributions, NO_MESH, recipeDistributions } from "./schema.ts";

/** The summary of the model that a character's asset gives. A recipe gives the built-in human. */
export function modelOf(checker: Checker, field: string, asset: unknown): ModelSummary | undefined {
  const file = checker.asset(field, asset, "model", "recipe");
  return file?.kind === "recipe" ? builtinSummaries.get(HUMAN) : file;
}

/** The names of each cast's members, by the cast's name. None, if there are more characters than a spec may have. */
export function checkMembers(checker: Checker, specs: Record<string, unknown>): Map<string, string[]> {
  const counts = Object.entries(specs).flatMap(([name, spec]) => {
    const { count } = validFields({ count: castSchema.shape.count }, isRecord(spec) && spec.cast);
    return count === undefined ? [] : { name, count };
  });
  const total = counts.reduce((sum, { count }) => sum + count - 1, Object.keys(specs).length);
  if (total > LIMITS.characters) {
    checker.fault("characters", `with their casts there are ${total}, over ${theLimit("characters", "characters")}`);
    return new Map();
  }
  const members = new Map(counts.map(({ name, count }) => [name, memberNames(name, count)]));
  for (const [cast, names] of members) {
    for (const name of names.filter((member) => Object.hasOwn(specs, member))) {
      checker.fault(fieldName("characters", name), `the cast ${quote(cast)} has a member of this name. Rename one`);
    }
  }
  return members;
}

/** That what a character's recipe, tints, shapes and cast name suits its model. */
export function checkVariety(checker: Checker, name: string, spec: unknown, file: ModelSummary): void {
  const field = (...path: PropertyKey[]) => fieldName("characters", name, ...path);
  const { recipe, tints, shapes, cast } = validFields(characterSchema.shape, spec);
  const refuse = (distributions: object, message: string) => {
    for (const key of Object.keys(cast ?? {})) if (key in distributions) checker.fault(field("cast", key), message);
  };
  const checkLooks = (path: string[], looks: { tints?: object; shapes?: object }) => {
    for (const pattern of Object.keys(looks.tints ?? {}))
      checkPatterns(checker, () => field(...path, "tints", pattern), file, "material", [pattern], file.materials);
    for (const shape of Object.keys(looks.shapes ?? {}))
      checkName(checker, field(...path, "shapes", shape), file, "blend shape", shape, file.shapes ?? []);
  };
  checkLooks([], { tints, shapes });

  if (file.file === HUMAN) {
    refuse(fileDistributions, "this varies a character from a file. The built-in human varies by its recipe's fields");
    const [least, most] = HEIGHT_RANGE;
    if ([cast?.height ?? []].flat().some((height) => height < least || height > most))
      checker.fault(field("cast", "height"), `must be from ${least} to ${most}`);
    return;
  }
  const needsHuman = `this needs ${HUMAN} or a recipe file as the asset, not ${quote(file.file)}`;
  if (recipe) checker.fault(field("recipe"), needsHuman);
  refuse(recipeDistributions, needsHuman);
  checkLooks(["cast"], cast ?? {});
  const meshes = file.meshes.flatMap((mesh) => mesh.names);
  const optional = Object.keys(cast?.meshes ?? {});
  checkPatterns(checker, (i) => field("cast", "meshes", optional[i]), file, "mesh", optional, meshes);
  cast?.oneOf?.forEach((group, i) => {
    const patterns = group.flatMap((choice) => (choice.name === NO_MESH ? [] : choice.name));
    checkPatterns(checker, () => field("cast", "oneOf", i), file, "mesh", patterns, meshes);
  });
}

/** A warning for each cast that has nothing to draw. */
export function uniformCasts(characters: Record<string, CharacterSpec>): Fault[] {
  return [...groupBy(Object.values(characters), ({ of }) => of)].flatMap(([cast, members]) => {
    const first = JSON.stringify(members[0]);
    if (cast === undefined || members.length < 2 || members.some((member) => JSON.stringify(member) !== first))
      return [];
    const message = "its members are all alike. Give it a range or a choice, or leave a field out of its recipe";
    return { field: fieldName("characters", cast, "cast"), message };
  });
}
