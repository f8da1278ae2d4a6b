import { type Camera, TRANSFORM } from "@crowdfarm/geometry";
import { type Files, type Prim, type Sample, type Timeline, valueOrSamples } from "./layer.ts";
import { identifier } from "./names.ts";
import {
  CROWD_FILE,
  characterFile,
  elementSetsFile,
  layerFile,
  layerPrimName,
  RENDER_SETTINGS_PATH,
  SCENE_FILE,
  setPieceFile,
} from "./paths.ts";
import { DEFAULT_LIGHTS, renderScope } from "./render-settings.ts";
import { relativeAsset, writeLayer } from "./write-layer.ts";
import { xformOps } from "./xform.ts";

export interface Scene {
  timeline: Timeline;
  camera: Camera;
  pixelAspect: number;
  set: { name: string; transforms: Sample<number[]>[] }[];
  layers: string[];
  /** Those of them whose elements have sets. */
  furnished?: string[];
  characters: string[];
}

/** The two files that tie the others together: the crowd alone, and the crowd with its camera, set and lights. */
export function writeScene({ timeline, camera, pixelAspect, set, layers, furnished, characters }: Scene): Files {
  const looks = characters.map((name) => ({
    name: identifier(name),
    displayName: name,
    reference: { asset: relativeAsset(CROWD_FILE, characterFile(name)), primPath: "/Looks" },
  }));
  const crowd: Prim = {
    name: "Crowd",
    type: "Xform",
    kind: "component",
    children: [{ name: "Looks", type: "Scope", children: looks }],
  };
  const subLayers = layers.map((name) => relativeAsset(CROWD_FILE, layerFile(name)));

  const pieces = set.map(({ name, transforms }) => ({
    name: identifier(name),
    displayName: name,
    reference: { asset: relativeAsset(SCENE_FILE, setPieceFile(name)) },
    attributes: xformOps(transforms),
  }));
  const world: Prim = {
    name: "World",
    type: "Xform",
    kind: "assembly",
    children: [
      cameraPrim(camera),
      DEFAULT_LIGHTS,
      { name: "Set", type: "Xform", kind: "group", children: pieces },
      ...(furnished ? [elementsPrim(furnished)] : []),
      { name: "Crowd", reference: { asset: relativeAsset(SCENE_FILE, CROWD_FILE) } },
    ],
  };
  return new Map([
    ...writeLayer(CROWD_FILE, { defaultPrim: crowd.name, timeline, subLayers, prims: [crowd] }),
    ...writeLayer(SCENE_FILE, {
      defaultPrim: world.name,
      renderSettings: RENDER_SETTINGS_PATH,
      timeline,
      prims: [world, renderScope(camera.resolution, pixelAspect)],
    }),
  ]);
}

function elementsPrim(layers: string[]): Prim {
  const children = layers.map((name) => ({
    name: layerPrimName(name),
    displayName: name,
    reference: { asset: relativeAsset(SCENE_FILE, elementSetsFile(name)) },
  }));
  return { name: "Elements", type: "Xform", children };
}

function cameraPrim({
  frames,
  transforms,
  focalLengths,
  aperture,
  apertureOffset,
  clippingRange,
  shutter,
}: Camera): Prim {
  const placements = frames.map(
    (frame, i): Sample<number[]> => [frame, [...transforms.subarray(i * TRANSFORM, (i + 1) * TRANSFORM)]],
  );
  return {
    name: "Camera",
    type: "Camera",
    attributes: [
      {
        name: "focalLength",
        type: "float",
        ...valueOrSamples(frames.map((frame, i) => [frame, focalLengths[i]])),
      },
      { name: "horizontalAperture", type: "float", value: aperture[0] },
      { name: "verticalAperture", type: "float", value: aperture[1] },
      { name: "horizontalApertureOffset", type: "float", value: apertureOffset[0] },
      { name: "verticalApertureOffset", type: "float", value: apertureOffset[1] },
      { name: "clippingRange", type: "float2", value: clippingRange },
      { name: "shutter:open", type: "double", value: shutter[0] },
      { name: "shutter:close", type: "double", value: shutter[1] },
      ...xformOps(placements),
    ],
  };
}
