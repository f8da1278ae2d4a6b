import {
  COLOR_SLOTS,
  GREY_HAIR,
  PALETTES,
  type PaletteName,
  type PartialRecipe,
  type Recipe,
  SLIDERS,
  settleRecipe,
  tableOf,
  usualHeight,
  WARDROBE_PARTS,
  type Wardrobe,
} from "@crowdfarm/character/recipe";
import { type Choices, type Dice, diceOf, rounded } from "./dice.ts";
import type { CastSpec } from "./schema.ts";
import { USUAL_BODIES, USUAL_WARDROBES } from "./usual.ts";

/** With those whose main body type is curvy, this makes about half of a usual cast. */
const FEMININE_AMONG_OTHERS = 0.36;
/** How far heights stray from the body type's own, as a part of it. */
const HEIGHT_SPREAD = { adult: 0.06, child: 0.16 };

function choicesOf(weights: Record<string, number>): Choices {
  return Object.entries(weights).map(([name, weight]) => ({ name, weight }));
}

/** Each field comes from the cast's distribution for it, or else from `fixed`, or else from the usual distribution. */
export function drawRecipe(cast: Partial<CastSpec>, fixed: PartialRecipe, dice: Dice): Recipe {
  const body = (!cast.body && fixed.body) || drawBody(cast.body ?? choicesOf(USUAL_BODIES), dice);
  const isChild = (body.child ?? 0) > 0.5;
  const isFeminine = isChild ? dice.unit("feminine") < 0.5 : (body.curvy ?? 0) >= 0.4;
  const usual = { ...USUAL_WARDROBES[isFeminine ? "feminine" : "masculine"] };
  if (isChild) Object.assign(usual, { beard: { none: 1 }, hair: { ...usual.hair, bald: 0 } });

  const stray = HEIGHT_SPREAD[isChild ? "child" : "adult"] * dice.bell("height");
  const measure = (field: "height" | (typeof SLIDERS)[number], usualValue: number) => {
    const spread = cast[field];
    return spread === undefined ? (fixed[field] ?? rounded(usualValue)) : dice.within(field, spread);
  };
  const wardrobe = tableOf(WARDROBE_PARTS, (part) => {
    return (!cast[part] && fixed[part]) || dice.choose(part, cast[part] ?? choicesOf(usual[part]));
  });
  return settleRecipe(fixed, {
    body,
    height: measure("height", usualHeight(body) * (1 + stray) * (isFeminine && !isChild ? 0.98 : 1)),
    ...tableOf(SLIDERS, (slider) => measure(slider, 0.8 * dice.bell(slider))),
    ...(wardrobe as Wardrobe),
    colors: drawColors(cast, fixed, body, dice),
  });
}

export function randomRecipe(seed: number, palette?: PaletteName): Recipe {
  return drawRecipe({ palette }, {}, diceOf(seed, "")(0));
}

/** Mostly one type, and partly another. Children are not mixed with adults. */
function drawBody(types: Choices, dice: Dice): Recipe["body"] {
  const main = dice.choose("body", types);
  if (main === "child") return { child: 1 };
  const adults = types.filter(({ name, weight }) => name !== "child" && weight > 0);
  const isCurvyToo = adults.some(({ name }) => name === "curvy") && dice.unit("feminine") < FEMININE_AMONG_OTHERS;
  const second = isCurvyToo ? "curvy" : dice.choose("second body", adults);
  const share = dice.within("share", isCurvyToo ? [0.4, 0.5] : [0, 0.3]);
  const shares =
    main === second
      ? [[main, 1]]
      : [
          [main, rounded(1 - share)],
          [second, share],
        ];
  return Object.fromEntries(shares.filter(([name]) => name !== "average"));
}

function drawColors(cast: Partial<CastSpec>, fixed: PartialRecipe, body: Recipe["body"], dice: Dice) {
  const palette = PALETTES[cast.palette ?? "everyday"];
  // Both lists go from light to dark, and dark skin goes with dark hair.
  const darkness = dice.unit("skin color");
  const hair = (body.elderly ?? 0) >= 0.5 ? GREY_HAIR : palette.hair.slice(Math.floor(darkness ** 2 * 7));
  const usual = { ...palette, hair };
  return tableOf(COLOR_SLOTS, (slot) => {
    const given = cast.colors?.[slot];
    return (!given && fixed.colors?.[slot]) || dice.pick(`${slot} color`, given ?? usual[slot]);
  });
}
