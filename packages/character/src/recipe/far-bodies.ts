import { AVERAGE_HEIGHT, type PartialRecipe, type Recipe, settleRecipe } from "./recipe.ts";
import { traitsOf } from "./traits.ts";

const WIDE = { body: { heavy: 0.75 } };
const CURVY = { body: { curvy: 0.7 } };

const OUTFITS: Record<string, PartialRecipe> = {
  tee: {},
  tee_wide: WIDE,
  tee_long_hair: { ...CURVY, hair: "long" },
  shorts: { bottom: "shorts", build: -0.3 },
  cap: { hat: "cap" },
  sleeves: { top: "long-sleeves" },
  team: { top: "long-sleeves", hat: "beanie", scarf: "plain", matchShirt: ["hat", "scarf"] },
  skirt: { ...CURVY, top: "long-sleeves", bottom: "skirt", hair: "bob" },
  dress: { ...CURVY, bottom: "dress", hair: "bob" },
  jacket: { coat: "jacket" },
  jacket_wide: { ...WIDE, coat: "jacket" },
  long_coat: { coat: "long-coat", hair: "bob" },
};

export interface FarBody {
  name: string;
  recipe: Recipe;
}

/** Bodies on exactly one skeleton, which between them can stand for any recipe that is a few pixels tall. */
export const FAR_BODIES: readonly FarBody[] = Object.entries(OUTFITS).map(([name, outfit]) => ({
  name: `far_${name}`,
  recipe: settleRecipe(outfit, { height: AVERAGE_HEIGHT, skeleton: "standard" }),
}));

/** What shows at a distance. Each figure is roughly the part of a person's picture that it changes, in hundredths. */
function looksOf(recipe: Recipe): number[] {
  const { top, coat, bottom, hair, hat, matchShirt } = recipe;
  const { waist, hips, shoulders } = traitsOf(recipe);
  const when = (condition: boolean, area: number) => (condition ? area : 0);
  const isLong = coat === "long-coat";
  const isSkirt = bottom === "skirt" || bottom === "dress";
  const showsCoat = coat !== "none" && !matchShirt.includes("coat");
  return [
    15 * (waist + hips + shoulders),
    when(showsCoat, 40),
    when(isLong ? !showsCoat : bottom === "dress", 15),
    when(isLong && showsCoat, 15),
    when(isLong || isSkirt, 5),
    when(bottom !== "trousers", 12),
    when(coat !== "none" || top === "long-sleeves" || top === "hoodie", 7),
    when(hair === "long" || hair === "bob", 4),
    when(hat !== "none", 3),
    when(hat !== "none" && matchShirt.includes("hat"), 3),
  ];
}

const FAR_LOOKS = FAR_BODIES.map(({ recipe }) => looksOf(recipe));

/** Farther still, little shows but what covers the trunk and the legs. */
const FARTHEST = ["far_tee", "far_dress", "far_jacket"];

/** The far body that is nearest in outline and in where its materials lie. `scale` brings it to the recipe's height. */
export function farBodyOf(recipe: Recipe, isFarthest = false): FarBody & { scale: number } {
  const own = looksOf(recipe);
  const distances = FAR_LOOKS.map((looks, body) =>
    isFarthest && !FARTHEST.includes(FAR_BODIES[body].name)
      ? Number.POSITIVE_INFINITY
      : looks.reduce((sum, value, i) => sum + Math.abs(value - own[i]), 0),
  );
  return { ...FAR_BODIES[distances.indexOf(Math.min(...distances))], scale: recipe.height / AVERAGE_HEIGHT };
}
