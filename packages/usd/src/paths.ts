import { folderName, identifier } from "./names.ts";

// Where everything stands in the output folder and on the stage. Users' pipelines rely on these staying put.

export const SCENE_FILE = "scene.usda";
export const CROWD_FILE = "crowd.usda";
export const DEFAULT_ROOT = "/World";
export const RENDER_SETTINGS_PATH = "/Render/Settings";

export function cameraPath(root = DEFAULT_ROOT): string {
  return `${root}/Camera`;
}

export function characterFile(character: string): string {
  return `characters/${folderName(character)}/character.usda`;
}

export function setPieceFile(piece: string, element?: string): string {
  return `${element === undefined ? "set" : `elements/${folderName(element)}`}/${folderName(piece)}/piece.usda`;
}

export function elementSetsFile(layer: string): string {
  return layerFile(layer, "elements.usda");
}

export function layerFile(layer: string, file = "layer.usda"): string {
  return `layers/${folderName(layer)}/${file}`;
}

export function clipFile(layer: string, firstFrame: number): string {
  return layerFile(layer, `frames.${firstFrame}.usdc`);
}

export function posesFile(layer: string, group: number, firstFrame: number | "manifest"): string {
  return layerFile(layer, `poses${group}.${firstFrame}.usdc`);
}

/** Beside the layers stand the materials, and each layer's promoted agents. */
export function layerPrimName(layer: string): string {
  return identifier(layer, /^Looks$|_promoted$/);
}

/** In `crowd.usda`. In `scene.usda`, the root prim comes before it. */
export function layerPath(layer: string): string {
  return `/Crowd/${layerPrimName(layer)}`;
}

export function promotedFile(layer: string): string {
  return layerFile(layer, "promoted.usda");
}

export function promotedPrimName(layer: string): string {
  return `${layerPrimName(layer)}_promoted`;
}

/** A prim's name cannot hold a minus sign. */
export function agentPrimName(id: number): string {
  return `agent_${String(id).replace("-", "minus")}`;
}

export function promotedPath(layer: string, id: number): string {
  return `/Crowd/${promotedPrimName(layer)}/${agentPrimName(id)}`;
}

export function promotedGltfFile(layer: string, id: number): string {
  return layerFile(layer, `promoted/${agentPrimName(id)}.glb`);
}

export function looksPath(character: string): string {
  return `/Crowd/Looks/${identifier(character)}`;
}
