import type { BodyType, Wardrobe } from "@crowdfarm/character/recipe";

// How often each thing is seen in a street, where a cast does not say.

export const USUAL_BODIES: Record<BodyType | "average", number> = {
  average: 18,
  slim: 18,
  athletic: 12,
  heavy: 15,
  curvy: 20,
  child: 7,
  elderly: 10,
};

type Weights = { [Part in keyof Wardrobe]: Partial<Record<Wardrobe[Part], number>> };

const ANYONE = {
  top: { "t-shirt": 40, "long-sleeves": 32, jersey: 10, hoodie: 18 },
  coat: { none: 66, jacket: 25, "long-coat": 9 },
  hat: { none: 76, cap: 14, beanie: 10 },
  scarf: { none: 84, plain: 10, striped: 6 },
  glasses: { none: 77, clear: 17, dark: 6 },
  bag: { none: 78, backpack: 12, satchel: 10 },
};

/** Clothes and hair go together, so each member takes all its weights from one of these. */
export const USUAL_WARDROBES: Record<"masculine" | "feminine", Weights> = {
  masculine: {
    ...ANYONE,
    bottom: { trousers: 82, shorts: 18 },
    shoes: { trainers: 55, shoes: 33, boots: 12 },
    hair: { short: 48, cropped: 28, curly: 10, bald: 10, ponytail: 2, bob: 2 },
    beard: { none: 70, moustache: 8, full: 22 },
  },
  feminine: {
    ...ANYONE,
    bottom: { trousers: 55, shorts: 9, skirt: 20, dress: 16 },
    shoes: { trainers: 45, shoes: 30, boots: 25 },
    hair: { long: 30, ponytail: 24, bob: 22, bun: 13, curly: 8, short: 3 },
    beard: { none: 1 },
  },
};
