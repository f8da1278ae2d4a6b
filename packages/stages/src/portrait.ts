// A recipe by itself, outside any shot: its picture, and its glTF.
import {
  buildHuman,
  type Model,
  samplePose,
  skinningMatrices,
  weightAt,
  withSecondaryMotion,
} from "@crowdfarm/character";
import { EXPRESSIONS, type PartialRecipe, settleRecipe } from "@crowdfarm/character/recipe";
import { canonicalJson } from "@crowdfarm/common";
import { writeGlb } from "@crowdfarm/exporters";
import {
  AFFINE,
  inverseOf,
  lookAtRotation,
  makeTransform,
  matrixOf,
  quatFromEuler,
  transformPoint,
  type Vec3,
  type View,
  vec3At,
  viewAt,
} from "@crowdfarm/geometry";
import { vary } from "@crowdfarm/importers";
import { NOTHING } from "@crowdfarm/optimize";
import type { Portrait, RecipeGltf } from "@crowdfarm/spec/api";
import sharp from "sharp";
import { Canvas } from "./preview/canvas.ts";

/** Metres. The picture of a body is as tall for everyone, so that a change of height shows. */
const BODY_FRAME = { height: 2.6, middle: 1.15 };
/** As a part of the person's height. */
const FACE_FRAME = 0.32;
const DISTANCE = 6;
const APERTURE_MM = 24;

/** Turning a character draws it again and again. */
let latest: { key: string; model: Model } | undefined;

/** No agent tints it here, so its shirt takes the first colour of its palette. */
function modelOf(recipe: PartialRecipe): Model {
  const key = canonicalJson(recipe);
  if (latest?.key !== key) {
    const model = withSecondaryMotion(buildHuman(settleRecipe(recipe)));
    latest = { key, model: vary(model, { tints: model.palette && { shirt: model.palette[0] } }) };
  }
  return latest.model;
}

export function recipeGltf({ name, recipe }: RecipeGltf): Promise<Uint8Array> {
  const model = modelOf(recipe);
  return writeGlb(name, model, model.clips);
}

/** A PNG. */
export function drawPortrait(portrait: Portrait): Promise<Uint8Array> {
  const { recipe, phase, lod, expression, turn, framing, resolution } = portrait;
  const { skeleton, clips, lods, materials } = modelOf(recipe);
  const pose = skeleton.restPose.slice();
  const clip = clips.find(({ name }) => name === portrait.clip);
  if (clip) samplePose(clip, phase * clip.duration, pose);
  if (expression) pose[weightAt(skeleton, EXPRESSIONS.indexOf(expression))] = 1;
  const skinning = skinningMatrices(skeleton, pose, matrixOf(makeTransform([0, 0, 0], quatFromEuler([0, turn, 0]))));

  const head = skeleton.joints.indexOf("Head") * AFFINE;
  const boundHead = vec3At(inverseOf(skeleton.inverseBinds.subarray(head, head + AFFINE)) ?? [], 9);
  const view =
    framing === "face"
      ? viewOf(transformPoint(skinning, head, boundHead), FACE_FRAME * settleRecipe(recipe).height, resolution)
      : viewOf([0, BODY_FRAME.middle, 0], BODY_FRAME.height, resolution);
  const canvas = new Canvas(resolution, 2, view);
  const atCamera = canvas.raster.skinningOf(skinning, skeleton.joints.length);
  for (const mesh of lods[lod]) {
    const material = materials[mesh.material];
    canvas.paint({ mesh, skinning: atCamera, material, colorMap: undefined, color: material.color, owner: NOTHING });
  }
  const [width, height] = resolution;
  return sharp(canvas.finish().picture, { raw: { width, height, channels: 3 } })
    .png()
    .toBuffer();
}

/** From the front and a little above, with `height` metres in the picture. */
function viewOf(target: Vec3, height: number, resolution: [number, number]): View {
  const position: Vec3 = [target[0], target[1] + 0.08 * DISTANCE, target[2] + DISTANCE];
  return viewAt(
    {
      resolution,
      aperture: [(APERTURE_MM * resolution[0]) / resolution[1], APERTURE_MM],
      apertureOffset: [0, 0],
      clippingRange: [0.1, 100],
      shutter: [0, 0],
      frames: [0],
      transforms: Float64Array.from(makeTransform(position, lookAtRotation(position, target, 0))),
      focalLengths: Float64Array.of((APERTURE_MM * DISTANCE) / height),
    },
    0,
  );
}
