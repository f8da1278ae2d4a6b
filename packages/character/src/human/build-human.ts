import type { Model } from "../model.ts";
import { withShapes } from "../pose.ts";
import { EXPRESSIONS, type Recipe, settleRecipe } from "../recipe/recipe.ts";
import { accessoryShapes } from "./accessories.ts";
import { armShapes } from "./arm.ts";
import { capsulesOf } from "./capsules.ts";
import { humanClips } from "./clips.ts";
import { type Figure, LEVELS } from "./figure.ts";
import { headShapes } from "./head.ts";
import { legShapes } from "./leg.ts";
import { paired, type Shape } from "./loft.ts";
import { materialsOf, paletteOf } from "./materials.ts";
import { drawnProportions, proportionsOf } from "./proportions.ts";
import { meshesOf } from "./shape-mesh.ts";
import { bonesOf, skeletonOf } from "./skeleton.ts";
import { trunkOf, trunkShapes } from "./trunk.ts";

/** A person, with the built-in clips. All recipes give the same joints, materials and blend shapes, in one order. */
export function buildHuman(recipe: Recipe = settleRecipe()): Model {
  const body = proportionsOf(recipe);
  const drawn = drawnProportions(recipe);
  const skeleton = withShapes(skeletonOf(bonesOf(body)), [...EXPRESSIONS]);
  const lods = LEVELS.map((level) =>
    meshesOf(shapesOf({ recipe, body: drawn, level }), skeleton.joints, body.crown / drawn.crown, level),
  );
  return {
    skeleton,
    clips: humanClips(body, skeleton),
    lods,
    materials: materialsOf(recipe),
    textures: [],
    palette: paletteOf(recipe),
    capsules: capsulesOf(body, skeleton.joints),
  };
}

function shapesOf(figure: Figure): Shape[] {
  const trunk = trunkOf(figure);
  return [
    ...trunkShapes(figure, trunk),
    ...[...armShapes(figure), ...legShapes(figure, trunk)].flatMap(paired),
    ...headShapes(figure),
    ...accessoryShapes(figure, trunk),
  ];
}
