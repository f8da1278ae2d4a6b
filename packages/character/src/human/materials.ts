import { hexToLinear, type Vec3 } from "@crowdfarm/geometry";
import { type Material, makeMaterial } from "../model.ts";
import { PALETTES } from "../recipe/palettes.ts";
import type { Matchable, Recipe } from "../recipe/recipe.ts";

const ROUGHNESS = {
  skin: 0.6,
  hair: 0.7,
  shirt: 0.9,
  trousers: 0.9,
  shoes: 0.6,
  white: 0.6,
  coat: 0.85,
  accent: 0.9,
  dark: 0.4,
};

export type Surface = keyof typeof ROUGHNESS;

/** Every recipe has them all, in this order. */
export const SURFACES = Object.keys(ROUGHNESS) as Surface[];

/** The shirt is near white, so that an agent's tint is its colour. */
const FIXED_COLORS = { shirt: "#f5f5f5", white: "#e8e4dc", dark: "#231a1a" };

/** Hanging hair and glasses are sheets, which can be seen from behind. */
const THIN: Surface[] = ["hair", "dark"];

export function materialsOf({ colors }: Recipe): Material[] {
  const all = { ...colors, ...FIXED_COLORS };
  return SURFACES.map((name) =>
    makeMaterial(name, {
      color: hexToLinear(all[name]),
      roughness: ROUGHNESS[name],
      tinted: name === "shirt",
      doubleSided: THIN.includes(name),
    }),
  );
}

/** The recipe's shirt colour is its agents' tint, so a layer's own tints replace it instead of darkening it. */
export function paletteOf({ colors }: Recipe): Vec3[] {
  return (colors.shirt ? [colors.shirt] : PALETTES.everyday.shirt).map(hexToLinear);
}

export function surfaceOf({ matchShirt }: Recipe, part: Matchable): Surface {
  if (matchShirt.includes(part)) return "shirt";
  return part === "coat" ? "coat" : "accent";
}
