import { groundSpeeds, type Model, restSize, transformModel, withGaits, withLods } from "@crowdfarm/character";
import type { Recipe } from "@crowdfarm/character/recipe";
import type { Warn } from "@crowdfarm/common";
import { matchesPattern, quote, suggest } from "@crowdfarm/common";
import { identityAffine, inverseOf, quatFromEuler, type Vec3 } from "@crowdfarm/geometry";
import { adoptLod } from "./artist-lod.ts";
import { assemble } from "./assemble.ts";
import type { AssetFiles } from "./asset-files.ts";
import { liftBind } from "./binding.ts";
import { fileFault } from "./faults.ts";
import type { SequenceOptions } from "./obj/sequence.ts";
import { withOrigin } from "./origin.ts";
import { readScene } from "./read-scene.ts";
import type { Bind, Part, Scene } from "./scene.ts";
import { type Variation, vary } from "./vary.ts";

export interface CharacterOptions extends Variation {
  /** Of the visible rest pose, in metres. */
  height?: number;
  /** Degrees about X, then Y, then Z. */
  rotation?: Vec3;
  /** Patterns over the names of meshes. */
  hide?: string[];
  /** Patterns over the names of materials. */
  tintMaterials?: string[];
  /** Patterns over the names of nodes that stay as joints, though they move no vertex. */
  sockets?: string[];
  /** For the built-in human. */
  recipe?: Recipe;
  /** Coarser versions on the same skeleton, finest first. */
  lods?: AssetFiles[];
  sequence?: SequenceOptions;
  /** Whether the output will reference a studio's own file, and whether the model will then be mirrored. */
  isReferenced?: boolean;
  mirror?: boolean;
}

export async function importCharacter(files: AssetFiles, options: CharacterOptions, warn: Warn): Promise<Model> {
  const { sequence, isReferenced } = options;
  const scene = await readScene(files, { sequence, isReferenced });
  const levels = [{ ...scene }];
  for (const lodFiles of options.lods ?? []) {
    const lod = await readScene(lodFiles, { isReferenced });
    levels.push({ ...lod, parts: adoptLod(scene, lod) });
  }
  for (const { file, warnings } of levels) for (const warning of warnings) warn(`${quote(file)}: ${warning}`);

  const meshNames = levels.flatMap(({ parts }) => parts.flatMap((part) => part.names));
  warnOfUnmatched("hide", options.hide, meshNames, warn);
  const shown = levels.map(({ file, parts }) => shownParts(file, parts, options.hide));
  const assembled = assemble(scene, shown, scene.animations, keptJoints(scene, options, warn));
  const traced = isReferenced ? withOrigin(scene, assembled, shown[0], variationOf(options), warn) : assembled;
  const fitted = fit(scene.file, traced, options, warn);
  const model = withGaits(fitted);

  const height = restSize(model)[1];
  if (options.height === undefined && (height > 20 || height < 0.05)) {
    warn(`${quote(scene.file)} is ${Number(height.toPrecision(3))} m tall. If it is in other units, set "height".`);
  }
  if (!model.clips.some((clip) => clip.gait) && groundSpeeds(fitted).some((speed) => speed > 0)) {
    warn(`${quote(scene.file)} has clips that walk, but none towards +Z. If it faces another way, set "rotation".`);
  }
  // Three levels from the artist are a whole set.
  return model.lods.length >= 3 ? model : withLods(model);
}

function variationOf({ mirror, shapes = {} }: CharacterOptions): string | undefined {
  if (mirror) return "it is mirrored";
  return Object.keys(shapes).length > 0 ? `it has "shapes"` : undefined;
}

/** The sockets. A referenced file may have more meshes than the asset, so all of its joints stay. */
function keptJoints({ nodes, usd }: Scene, { sockets, isReferenced }: CharacterOptions, warn: Warn): Bind[] {
  const names = nodes.map(({ name }) => name);
  warnOfUnmatched("sockets", sockets, names, warn);
  return names.flatMap((name, node) => {
    if (!matchesAny(name, sockets ?? []) && !(isReferenced && usd && nodes[node].isJoint)) return [];
    const { matrix } = liftBind(nodes, { node, matrix: identityAffine() }, () => false);
    return { node, matrix: inverseOf(matrix) ?? identityAffine() };
  });
}

function shownParts(file: string, parts: Part[], hide: string[] = []): Part[] {
  const shown = parts.filter(({ names }) => !names.some((name) => matchesAny(name, hide)));
  if (shown.length > 0) return shown;
  throw fileFault(file, parts.length > 0 ? `"hide" hides every mesh. Leave at least one.` : "it has no meshes.");
}

/** Applies `tints`, `shapes`, `rotation`, `height` and `tintMaterials`. */
export function fit(file: string, model: Model, options: CharacterOptions, warn: Warn): Model {
  const { rotation, height, tintMaterials } = options;
  let fitted = vary(model, options);
  if (rotation) fitted = transformModel(fitted, quatFromEuler(rotation), 1);
  if (height !== undefined) {
    const size = restSize(fitted);
    if (size[1] <= 1e-5 * Math.max(...size)) {
      throw fileFault(file, `it is flat, so it cannot be scaled to a height. Stand it up with "rotation".`);
    }
    fitted = transformModel(fitted, [0, 0, 0, 1], height / size[1]);
  }
  if (!tintMaterials) return fitted;
  const names = fitted.materials.map(({ name }) => name);
  warnOfUnmatched("tintMaterials", tintMaterials, names, warn);
  const materials = fitted.materials.map((material) => ({
    ...material,
    tinted: matchesAny(material.name, tintMaterials),
  }));
  return { ...fitted, materials };
}

export function matchesAny(name: string, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => matchesPattern(name, pattern));
}

export function warnOfUnmatched(option: string, patterns: string[] | undefined, names: string[], warn: Warn): void {
  for (const pattern of patterns ?? []) {
    if (names.some((name) => matchesPattern(name, pattern))) continue;
    warn(`${option}: nothing matches ${quote(pattern)}. ${suggest(pattern, names)}`);
  }
}
