import type { ColorSlot } from "./recipe.ts";

const colors = (list: string) => list.split(" ").map((hex) => `#${hex}`);

/** From light to dark. */
const skin = colors("f2cdb4 eabd9d e0ac88 d39c78 c48a62 ad734d 915c3b 74472e 5a3624");
/** From light to dark. */
const hair = colors("d2b071 a8793f 9a4a24 6b4527 4d3322 3b2a20 261c18 171414");

export const GREY_HAIR = colors("dcdad6 b4b2b0 8a8886");

/** The colours that a cast draws from, in sRGB. */
export const PALETTES = {
  everyday: {
    skin,
    hair,
    shirt: colors("c8453c e58a3a e9c450 7fa650 2f7d5d 3aa6a6 7db4e0 3565b0 7a5aa6 e59aa8 f0ece2 55585e"),
    trousers: colors("3d4c68 2b3650 5a7396 2a2a2e 55565c a8956f 6b5a45 4e5a40"),
    shoes: colors("4a3a32 242426 7a5638 d8d6d0 39465e 8a3430"),
    coat: colors("5b5e48 2c3448 2b2b2e 7b5a3c a8906a 6e2f33 47607e 6c6f75"),
    accent: colors("a8402f d9a531 2f5d8a 35684a 2c2c30 d8d2c4 7a4a78 b8642c"),
  },
  summer: {
    skin,
    hair,
    shirt: colors("f4f1ea f6d860 f29a5c ee6f6a f3b3c3 9fd8c8 6cc1e6 b9dc7a c3aee6"),
    trousers: colors("d9cba8 e8e4da 7f9cc0 a9b78a c58a68 4f6d96"),
    shoes: colors("e6e3dc c9a878 7ea6c8 d9705c"),
    coat: colors("e2d6b8 8fb0d0 e8e6e0 c8d2a8"),
    accent: colors("f0c838 e8584a 38a8c8 f4f1ea 58b070"),
  },
  winter: {
    skin,
    hair,
    shirt: colors("7c2a30 2e4a3c 2c3e62 d8d0c0 6a6c72 9a7030 4a3450"),
    trousers: colors("24262c 2b3650 45464c 4a3e34 343e34"),
    shoes: colors("1f1f22 3c2c22 5c4028"),
    coat: colors("1f2024 26304a 4a4c52 8e7048 3c4632 5c2428 b8b0a0"),
    accent: colors("a82c2c c89a30 d8d2c4 2c5a48 34507e 505258"),
  },
  formal: {
    skin,
    hair,
    shirt: colors("f4f4f2 dfe8f4 ece2e4 c8d4e6 e8e4d6"),
    trousers: colors("1e1f24 262e44 3e4046 57595f"),
    shoes: colors("18181a 38261c"),
    coat: colors("1e1f24 262e44 3e4046 57595f 8a7656"),
    accent: colors("5c1e26 1e2a48 2a2a2c 4a3626"),
  },
} satisfies Record<string, Record<ColorSlot, string[]>>;

export type PaletteName = keyof typeof PALETTES;

export const PALETTE_NAMES = Object.keys(PALETTES) as PaletteName[];
