import { lerp, smoothstep } from "@crowdfarm/geometry";
import type { Figure } from "./figure.ts";
import { surfaceOf } from "./materials.ts";
import { type Layer, layersAt } from "./tube.ts";

// What a recipe's clothes cover, innermost first. Eases are in metres.

const SKIN: Layer = { surface: "skin", ease: 0 };
export const TROUSERS_EASE = 0.003;
const COAT_EASE = 0.017;

function worn(...layers: (Layer | false)[]): Layer[] {
  return layers.filter((layer) => layer !== false);
}

/** The height at which a skirt, dress or long coat ends, if one is worn. */
export function skirtHem({ recipe, body }: Figure): number | undefined {
  if (recipe.coat === "long-coat") return body.knee + 0.04;
  return recipe.bottom === "skirt" || recipe.bottom === "dress" ? body.knee + 0.08 : undefined;
}

function shirtEase({ recipe }: Figure): number {
  return recipe.top === "hoodie" ? 0.013 : 0.008;
}

/** Where a long coat is buttoned up to. */
export function buttonHeight({ body }: Figure): number {
  return lerp(body.waist, body.chest, 0.3);
}

export function trunkLayers(figure: Figure): Layer[] {
  const { recipe, body, level } = figure;
  const { hip, waist, chest, neck } = body;
  const shirt: Layer = { surface: "shirt", to: neck, ease: shirtEase(figure) };
  const coat: Layer = { surface: surfaceOf(recipe, "coat"), to: neck, ease: COAT_EASE };
  const hasBand = recipe.top === "jersey" && level < 3;
  return worn(
    SKIN,
    shirt,
    hasBand && { ...shirt, surface: "white", from: chest - 0.045, to: chest + 0.02 },
    recipe.bottom === "skirt" && { surface: "trousers", to: waist - 0.03, ease: 0.011 },
    recipe.bottom === "dress" && level < 2 && { surface: "accent", from: waist - 0.01, to: waist + 0.02, ease: 0.014 },
    recipe.coat !== "none" && { ...coat, from: hip, hasOpenFront: true },
    recipe.coat === "long-coat" && { ...coat, to: buttonHeight(figure) },
  );
}

export function armLayers(figure: Figure): Layer[] {
  const { recipe, body } = figure;
  const wrist = body.shoulder - body.upperArm - body.forearm;
  // Sleeves hang loose at the cuff, and fit at the shoulder, where they run into the trunk.
  const loose = (ease: number) => (y: number) => ease * (1 - 0.6 * smoothstep(-0.08, 0.03, y - body.shoulder));
  const isLong = recipe.top === "long-sleeves" || recipe.top === "hoodie";
  const cuff = isLong ? wrist + 0.02 : body.shoulder - body.upperArm * 0.55;
  return worn(
    SKIN,
    { surface: "shirt", from: cuff, ease: loose(shirtEase(figure)) },
    recipe.coat !== "none" && { surface: surfaceOf(recipe, "coat"), from: wrist + 0.02, ease: loose(0.014) },
  );
}

export function legLayers(figure: Figure): Layer[] {
  const { recipe, body, level } = figure;
  const hem = skirtHem(figure);
  const { ankle, knee, hip } = body;
  const hanging = (most: number, from: number) => (y: number) => lerp(most, TROUSERS_EASE, smoothstep(from, hip, y));
  const isBare = recipe.bottom !== "trousers";
  return worn(
    SKIN,
    isBare && recipe.shoes === "trainers" && level < 2 && { surface: "white", to: ankle + 0.06, ease: 0.002 },
    recipe.bottom === "trousers" && { surface: "trousers", ease: hanging(0.013, ankle) },
    recipe.bottom === "shorts" && { surface: "trousers", from: knee + 0.07, ease: hanging(0.014, knee) },
    recipe.shoes === "boots" && { surface: "shoes", to: lerp(ankle, knee, 0.5), ease: isBare ? 0.008 : 0.016 },
    // What is inside a skirt is of its cloth, so a knee that presses through it does not show.
    hem !== undefined && { surface: layersAt(trunkLayers(figure), hem).at(-1)?.surface ?? "shirt", from: hem, ease: 0 },
  );
}
