import { WARDROBE, WARDROBE_PARTS } from "@crowdfarm/character/recipe";
import { LIMITS } from "@crowdfarm/common";
import { describe, expect, it } from "vitest";
import { FANS, tinyShot } from "../../../../tests/support/shots.ts";
import { builtinSummaries, checkShot, editFaults, recipeSchema } from "../index.ts";

const HUMAN = { asset: "builtin:human" };
const summaries = new Map([
  ["sha256:ada", { kind: "recipe", file: "ada.recipe.yaml", recipe: { hair: "bun", colors: { skin: "#101010" } } }],
  [
    "sha256:knight",
    {
      ...builtinSummaries.get("builtin:human"),
      file: "knight.glb",
      format: "gltf",
      meshes: ["Body", "Cape", "Round_Shield", "Spike_Shield"].map((name) => ({ names: [name], triangles: 1 })),
    },
  ],
]);

const check = (person, more = {}) => checkShot(tinyShot({ characters: { person }, ...more }), summaries);
const membersOf = (person) => Object.values(check(person).shot.characters);
const recipesOf = (cast, recipe = undefined) => membersOf({ ...HUMAN, cast, recipe }).map((member) => member.recipe);
const shareOf = (list, has) => list.filter(has).length / list.length;

function faultsOf(characters) {
  try {
    checkShot(tinyShot({ characters }), summaries);
  } catch (error) {
    return error.faults.map(({ field, message }) => `${field}: ${message}`);
  }
}

describe("a cast of recipes", () => {
  const crowd = recipesOf({ count: 1000 });

  it("is of distinct, valid people, who between them wear everything", () => {
    expect(new Set(crowd.map((recipe) => JSON.stringify(recipe))).size).toBe(1000);
    for (const recipe of crowd) expect(recipeSchema.parse(recipe)).toEqual(recipe);
    for (const part of WARDROBE_PARTS) expect(new Set(crowd.map((one) => one[part]))).toEqual(new Set(WARDROBE[part]));
    const children = crowd.filter(({ body }) => body.child);
    expect(children.length).toBeGreaterThan(40);
    expect(children.filter(({ beard, height }) => beard !== "none" || height > 1.5)).toEqual([]);
  });

  it("keeps its members when its count rises, and changes them with its seed", () => {
    expect(recipesOf({ count: 20 })).toEqual(crowd.slice(0, 20));
    expect(recipesOf({ count: 1, seed: 1 })[0]).not.toEqual(crowd[0]);
  });

  it("draws from its own distributions, then takes the recipe's fields, and leaves the rest as they were", () => {
    const cast = { count: 1000, hat: { cap: 3, none: 1 }, build: [0.2, 0.4], colors: { coat: ["#000001"] } };
    const recipes = recipesOf(cast, { hat: "beanie", scarf: "striped", colors: { coat: "#ffffff", shoes: "#000002" } });
    expect(shareOf(recipes, ({ hat }) => hat === "cap")).toBeCloseTo(0.75, 1);
    expect(shareOf(recipes, ({ build }) => build < 0.25)).toBeCloseTo(0.25, 1);
    recipes.forEach(({ hat, build, ...recipe }, i) => {
      const { hat: _hat, build: _build, ...usual } = crowd[i];
      const colors = { ...usual.colors, coat: "#000001", shoes: "#000002" };
      expect(recipe).toEqual({ ...usual, scarf: "striped", colors });
    });
  });

  it("shares its weight in a layer among its members, which layers and edits can name", () => {
    const layers = [{ ...FANS, characters: { person: 6, person_002: 1 } }];
    const edits = [{ layer: "fans", ids: [0], op: "character", character: "person_003" }];
    const checked = check({ ...HUMAN, cast: { count: 3 } }, { layers, edits });
    expect(checked.shot.layers[0].characters).toEqual(
      [2, 3, 2].map((weight, i) => ({ name: `person_00${i + 1}`, weight })),
    );
    expect(checked.shot.characters.person_003.of).toBe("person");
    expect(editFaults(checked)).toEqual([undefined]);
  });
});

it("lays an inline recipe over a recipe file, on the built-in human", () => {
  expect(membersOf({ asset: "sha256:ada", recipe: { hat: "cap", colors: { hair: "#202020" } } })).toMatchObject([
    { ...HUMAN, recipe: { hair: "bun", hat: "cap", height: 1.75, colors: { skin: "#101010", hair: "#202020" } } },
  ]);
});

it("draws a file's optional meshes by their chances, and one of each group", () => {
  const cast = { count: 1000, meshes: { Cape: 0.3 }, oneOf: [{ "Round_*": 2, Spike_Shield: 1, none: 1 }] };
  const hidden = membersOf({ asset: "sha256:knight", cast }).map(({ hide = [] }) => hide);
  const shown = (...meshes) => shareOf(hidden, (hide) => meshes.every((mesh) => !hide.includes(mesh)));
  const shares = [shown("Cape"), shown("Round_*"), shown("Spike_Shield")];
  expect(shares).toEqual([0.3, 0.5, 0.25].map((share) => expect.closeTo(share, 1)));
  expect(shown("Round_*", "Spike_Shield")).toBe(0);
});

it.for([
  [{ ...HUMAN, recipe: { hairs: "bob" } }, /^characters.person.recipe.hairs: .*mean "hair"/],
  [{ ...HUMAN, recipe: { build: 2 } }, /^characters.person.recipe.build: must be at most 1/],
  [{ ...HUMAN, cast: { count: 2, hat: { caps: 1 } } }, /^characters.person.cast.hat.caps: .*mean "cap"/],
  [{ ...HUMAN, cast: { count: 2, hat: ["beany"] } }, /^characters.person.cast.hat\[0\]: .*mean "beanie"/],
  [{ ...HUMAN, cast: { count: 2, height: [1, 3] } }, /^characters.person.cast.height: must be from 0.9 to 2.2/],
  [
    { ...HUMAN, cast: { count: 2, meshes: { hair: 1 } } },
    /^characters.person.cast.meshes: this varies a character from/,
  ],
  [{ asset: "sha256:knight", recipe: {} }, /^characters.person.recipe: this needs builtin:human/],
  [{ asset: "sha256:knight", cast: { count: 2, hat: ["cap"] } }, /^characters.person.cast.hat: this needs builtin/],
  [{ asset: "sha256:knight", cast: { count: 2, meshes: { Cap: 1 } } }, /cast.meshes.Cap: .*no mesh .*mean "Cape"/],
  [{ asset: "sha256:knight", cast: { count: 2, oneOf: [["Sword"]] } }, /cast.oneOf\[0\]: .*no mesh "Sword"/],
  [{ asset: "sha256:knight", tints: { shrt: "#ff0000" } }, /person.tints.shrt: .*no material .*mean "shirt"/],
  [{ asset: "sha256:knight", cast: { count: 2, shapes: { smil: 1 } } }, /cast.shapes.smil: .*mean "smile"/],
])("refuses %j", ([person, message]) => {
  expect(faultsOf({ person })).toEqual([expect.stringMatching(message)]);
});

it("refuses a character with a member's name, and more characters than the limit", () => {
  const person = { ...HUMAN, cast: { count: LIMITS.characters - 1 } };
  expect(faultsOf({ person, person_002: HUMAN })).toEqual([expect.stringMatching(/^characters.person_002: the cast/)]);
  expect(faultsOf({ person, a: HUMAN, b: HUMAN })).toEqual([expect.stringMatching(/2001, over the limit of 2,000/)]);
});

it("warns of a cast whose recipe leaves it nothing to draw", () => {
  const person = { ...HUMAN, recipe: recipesOf({ count: 1 })[0] };
  expect(check({ ...person, cast: { count: 3 } }).warnings).toMatchObject([{ field: "characters.person.cast" }]);
  expect(check({ ...person, cast: { count: 3, build: [0, 1] } }).warnings).toEqual([]);
});
