import { type Camera, TRANSFORM } from "@crowdfarm/geometry";
import { type Files, type Prim, type Sample, type Timeline, type Units, valueOrSamples } from "./layer.ts";
import { identifier } from "./names.ts";
import {
  CROWD_FILE,
  cameraPath,
  characterFile,
  DEFAULT_ROOT,
  elementSetsFile,
  layerFile,
  layerPrimName,
  promotedPrimName,
  RENDER_SETTINGS_PATH,
  SCENE_FILE,
  setPieceFile,
} from "./paths.ts";
import { defaultLights, renderScope } from "./render-settings.ts";
import { cameraIn, METRES_Y_UP, unitOps } from "./units.ts";
import { relativeAsset, writeLayer } from "./write-layer.ts";
import { ordered, xformOps } from "./xform.ts";

export interface Scene {
  timeline: Timeline;
  camera: Camera;
  pixelAspect: number;
  set: { name: string; transforms: Sample<number[]>[] }[];
  layers: string[];
  /** Those of them whose elements have sets. */
  furnished?: string[];
  /** Those of them that have promoted agents. */
  promoting?: string[];
  characters: string[];
  rootPrim?: string;
  units?: Units;
}

/** The two files that tie the others together: the crowd alone, and the crowd with its camera, set and lights. */
export function writeScene(scene: Scene): Files {
  const { timeline, units = METRES_Y_UP, rootPrim = DEFAULT_ROOT, camera, pixelAspect, layers } = scene;
  const crowd = crowdPrim(scene, units);
  const subLayers = layers.map((name) => relativeAsset(CROWD_FILE, layerFile(name)));
  const root = nested(rootPrim, worldPrims(scene, units));
  return new Map([
    ...writeLayer(CROWD_FILE, { units, defaultPrim: crowd.name, timeline, subLayers, prims: [crowd] }),
    ...writeLayer(SCENE_FILE, {
      units,
      defaultPrim: root.name,
      renderSettings: RENDER_SETTINGS_PATH,
      timeline,
      prims: [root, renderScope(cameraPath(rootPrim), camera.resolution, pixelAspect)],
    }),
  ]);
}

function crowdPrim({ characters, layers, promoting = [] }: Scene, units: Units): Prim {
  const looks = characters.map((name) => ({
    name: identifier(name),
    displayName: name,
    reference: { asset: relativeAsset(CROWD_FILE, characterFile(name)), primPath: "/Looks" },
  }));
  // Below the default prim, whose own transform is for whoever references it to set.
  const attributes = ordered(unitOps(METRES_Y_UP, units));
  const converted = attributes.length === 0 ? [] : [...layers.map(layerPrimName), ...promoting.map(promotedPrimName)];
  const overs = converted.map((name): Prim => ({ name, specifier: "over", attributes }));
  const children = [{ name: "Looks", type: "Scope", children: looks }, ...overs];
  return { name: "Crowd", type: "Xform", kind: "component", children };
}

function worldPrims({ camera, set, furnished }: Scene, units: Units): Prim[] {
  const attributes = ordered(unitOps(METRES_Y_UP, units));
  const pieces = set.map(({ name, transforms }) => ({
    name: identifier(name),
    displayName: name,
    reference: { asset: relativeAsset(SCENE_FILE, setPieceFile(name)) },
    attributes: xformOps(transforms),
  }));
  const elements = furnished?.map((name) => ({
    name: layerPrimName(name),
    displayName: name,
    reference: { asset: relativeAsset(SCENE_FILE, elementSetsFile(name)) },
  }));
  return [
    cameraPrim(cameraIn(units, camera)),
    defaultLights(units),
    { name: "Set", type: "Xform", kind: "group", attributes, children: pieces },
    ...(elements ? [{ name: "Elements", type: "Xform", attributes, children: elements }] : []),
    { name: "Crowd", reference: { asset: relativeAsset(SCENE_FILE, CROWD_FILE) } },
  ];
}

/** The top prim of a path whose last prim has some children. */
function nested(path: string, children: Prim[]): Prim {
  const wrap = (inner: Prim[], name: string): Prim[] => [{ name, type: "Xform", kind: "assembly", children: inner }];
  return path.split("/").slice(1).reduceRight(wrap, children)[0];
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
