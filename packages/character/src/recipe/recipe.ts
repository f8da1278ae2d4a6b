/** Each runs from -1 to 1, and is 0 on the average adult. */
export const SLIDERS = ["build", "belly", "shoulders", "hips", "legs", "arms", "head", "jaw", "nose"] as const;

/** With how tall each is, in metres, unless its recipe says. */
const BODY_HEIGHTS = { slim: 1.75, athletic: 1.82, heavy: 1.75, curvy: 1.66, child: 1.25, elderly: 1.66 };
export const AVERAGE_HEIGHT = 1.75;
export const HEIGHT_RANGE = [0.9, 2.2] as const;

/** The first of each is the default. */
export const WARDROBE = {
  top: ["t-shirt", "long-sleeves", "jersey", "hoodie"],
  coat: ["none", "jacket", "long-coat"],
  bottom: ["trousers", "shorts", "skirt", "dress"],
  shoes: ["trainers", "shoes", "boots"],
  hair: ["short", "cropped", "curly", "bob", "long", "ponytail", "bun", "bald"],
  beard: ["none", "moustache", "full"],
  hat: ["none", "cap", "beanie"],
  scarf: ["none", "plain", "striped"],
  glasses: ["none", "clear", "dark"],
  bag: ["none", "backpack", "satchel"],
} as const;

/** The materials that a recipe colours. */
export const COLOR_SLOTS = ["skin", "hair", "shirt", "trousers", "shoes", "coat", "accent"] as const;

/** What can be made of the shirt's material, and so take an agent's tint. */
export const MATCHABLE = ["hat", "scarf", "coat"] as const;

export const EXPRESSIONS = ["smile", "shout", "frown", "blink"] as const;

export type Slider = (typeof SLIDERS)[number];
export type BodyType = keyof typeof BODY_HEIGHTS;
export type Wardrobe = { -readonly [Part in keyof typeof WARDROBE]: (typeof WARDROBE)[Part][number] };
export type ColorSlot = (typeof COLOR_SLOTS)[number];
export type Matchable = (typeof MATCHABLE)[number];
export type Expression = (typeof EXPRESSIONS)[number];

export const BODY_TYPES = Object.keys(BODY_HEIGHTS) as BodyType[];
export const WARDROBE_PARTS = Object.keys(WARDROBE) as (keyof Wardrobe)[];

/** All that makes one built-in person. */
export interface Recipe extends Record<Slider, number>, Wardrobe {
  /** Metres, to the top of short hair. */
  height: number;
  /** How much of each body type, from 0 to 1. What is left of 1 is the average adult. */
  body: Partial<Record<BodyType, number>>;
  /** `standard` keeps the average adult's bones, so that bodies of one height can share their animation. */
  skeleton: "own" | "standard";
  /** sRGB, as `#rrggbb`. Without a shirt colour, each agent draws one. */
  colors: Record<Exclude<ColorSlot, "shirt">, string> & { shirt?: string };
  matchShirt: Matchable[];
}

export type PartialRecipe = Partial<Omit<Recipe, "colors">> & { colors?: Partial<Recipe["colors"]> };

/** An object with a value for each of some keys. */
export function tableOf<Key extends string, Value>(keys: readonly Key[], valueAt: (key: Key) => Value) {
  return Object.fromEntries(keys.map((key) => [key, valueAt(key)])) as Record<Key, Value>;
}

const DEFAULTS: Omit<Recipe, "height"> = {
  body: {},
  ...tableOf(SLIDERS, () => 0),
  skeleton: "own",
  ...(tableOf(WARDROBE_PARTS, (part) => WARDROBE[part][0]) as Wardrobe),
  colors: {
    skin: "#d39c78",
    hair: "#3b2a20",
    trousers: "#3d4c68",
    shoes: "#4a3a32",
    coat: "#5b5e48",
    accent: "#a8402f",
  },
  matchShirt: [],
};

/** The body types' shares, scaled down if they come to more than 1. */
export function bodyShares(body: Recipe["body"]): [BodyType, number][] {
  const total = BODY_TYPES.reduce((sum, type) => sum + (body[type] ?? 0), 0);
  return BODY_TYPES.map((type) => [type, (body[type] ?? 0) / Math.max(1, total)]);
}

export function usualHeight(body: Recipe["body"]): number {
  const more = bodyShares(body).reduce((sum, [type, share]) => sum + share * (BODY_HEIGHTS[type] - AVERAGE_HEIGHT), 0);
  return Math.round((AVERAGE_HEIGHT + more) * 1000) / 1000;
}

/** Lays recipes over the default one, the last on top. Colours merge by slot, and all else is replaced whole. */
export function settleRecipe(...recipes: PartialRecipe[]): Recipe {
  const given: PartialRecipe = Object.assign({}, ...recipes);
  const colors = Object.assign({}, DEFAULTS.colors, ...recipes.map((recipe) => recipe.colors));
  return { height: usualHeight(given.body ?? {}), ...DEFAULTS, ...given, colors };
}

/** The two ends of what recipes can make, for whatever must work on any body. */
export const THINNEST = settleRecipe({ body: { slim: 1 }, build: -1, belly: -1, shoulders: -1, hips: -1 });
export const WIDEST = settleRecipe({ body: { heavy: 1 }, build: 1, belly: 1, hips: 1 });
