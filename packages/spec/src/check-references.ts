import { isRecord, LIMITS, quote, suggest, theLimit } from "@crowdfarm/common";
import type { AssetSummary, ModelSummary } from "@crowdfarm/importers/summary";
import { clipsOfModifiers } from "@crowdfarm/modifiers/plan";
import { clipsOfMotion, isSolverName, solverPlans } from "@crowdfarm/solvers/plan";
import type { z } from "zod";
import { cameraSchema } from "./camera.ts";
import { checkMembers, checkVariety, modelOf } from "./cast/check.ts";
import { type CharacterSpec, characterSchema } from "./character.ts";
import { checkClips } from "./check-clips.ts";
import { checkName, checkPatterns } from "./check-names.ts";
import { Checker, validFields } from "./checker.ts";
import { findClip } from "./clips.ts";
import { curveSchema } from "./curve.ts";
import { fieldName } from "./faults.ts";
import { formatFrames } from "./frames.ts";
import { layerFields, simulatedRange } from "./layer.ts";
import { playingClips, setPieceSchema } from "./set-piece.ts";
import { shotSchema } from "./shot.ts";

// The checks that a schema cannot make: that assets, characters, clips and set pieces exist. They read whatever part
// of a spec is valid, so that one refusal lists every fault.

/** `file` and `aliases` are absent where they have a fault of their own. */
type Cast = Map<string, { file?: ModelSummary; aliases?: CharacterSpec["clips"] }>;
type SetPieces = Map<string, { moves: boolean }>;

const TIMING_FIELDS = shotSchema.pick({ frames: true, preview: true, render: true, chunkSize: true }).shape;

export function checkReferences(spec: Record<string, unknown>, summaries: ReadonlyMap<string, AssetSummary>): Checker {
  const checker = new Checker(summaries);
  const { frames, preview, render, chunkSize } = validFields(TIMING_FIELDS, spec);
  checkCamera(checker, spec.camera);
  const set = checkSet(checker, entries(spec.set));
  const curves = checkCurves(checker, entries(spec.curves));
  const cast = checkCharacters(checker, isRecord(spec.characters) ? spec.characters : {});
  const layerNames = new Set<string>();
  entries(spec.layers).forEach((layer, i) => {
    const field = `layers[${i}]`;
    const { name, time } = validFields(layerFields, layer);
    if (name !== undefined && layerNames.has(name)) checker.fault(`${field}.name`, `${quote(name)} names two layers`);
    if (name !== undefined) layerNames.add(name);
    if (isRecord(spec.characters)) checkLayerCast(checker, i, layer, cast);
    checkSolverNeeds(checker, field, layer, set, curves);
    if (frames && time) checkTime(checker, `${field}.time`, time, frames);
  });
  const inShot = new Set(frames);
  for (const [field, pictures] of Object.entries({ preview, render })) {
    const outside = ((frames && pictures?.frames) || []).filter((frame) => !inShot.has(frame));
    if (outside.length > 0)
      checker.fault(`${field}.frames`, `the shot's frames do not include ${formatFrames(outside)}`);
  }
  if (frames && chunkSize && preview) {
    // Each chunk has a cull, and each layer a pose-reuse and an unroll for it.
    const jobs = Math.ceil(frames.length / chunkSize) * (1 + 2 * layerNames.size) + (preview.frames || []).length;
    const message = `the shot would need ${jobs} jobs, over ${theLimit("jobs")}. Raise chunkSize, or preview fewer frames`;
    if (jobs > LIMITS.jobs) checker.fault("chunkSize", message);
  }
  return checker;
}

function entries(list: unknown): Record<string, unknown>[] {
  return Array.isArray(list) ? list.map((entry) => (isRecord(entry) ? entry : {})) : [];
}

function checkCamera(checker: Checker, spec: unknown): void {
  const camera = validFields(cameraSchema.shape, spec);
  const file = checker.asset("camera.asset", camera.asset, "model", "chan");
  if (file?.kind === "model") {
    const names = file.cameras.map(({ name }) => name);
    if (names.length === 0) checker.fault("camera.asset", `${quote(file.file)} holds no camera`);
    else if (camera.name !== undefined) checkName(checker, "camera.name", file, "camera", camera.name, names);
    else if (names.length > 1)
      checker.fault("camera.name", `${quote(file.file)} holds several cameras. ${suggest("", names)}`);
  }
  const { horizontalAperture, verticalAperture, resolution, pixelAspect } = camera;
  if (horizontalAperture && verticalAperture && resolution && pixelAspect) {
    const shown = (horizontalAperture * resolution[1]) / (resolution[0] * pixelAspect);
    if (Math.abs(shown / verticalAperture - 1) < 0.005) return;
    const message = `the film back has another shape than the picture, which fits its width and shows ${shown.toFixed(2)} mm of height`;
    checker.warn("camera.verticalAperture", message);
  }
}

function checkSet(checker: Checker, specs: Record<string, unknown>[]): SetPieces {
  const set: SetPieces = new Map();
  specs.forEach((spec, i) => {
    const { name, asset, animation, keys } = validFields(setPieceSchema.shape, spec);
    const file = checker.asset(`set[${i}].asset`, asset, "model");
    const clips = file?.clips.map((clip) => clip.name) ?? [];
    if (file?.format === "builtin") checker.fault(`set[${i}].asset`, `${asset} is a character: put it in a layer`);
    if (file && animation) checkName(checker, `set[${i}].animation`, file, "animation", animation, clips);
    if (name === undefined) return;
    if (set.has(name)) checker.fault(`set[${i}].name`, `${quote(name)} names two set pieces`);
    set.set(name, { moves: keys !== undefined || playingClips(file, animation).length > 0 });
  });
  return set;
}

function checkCurves(checker: Checker, specs: Record<string, unknown>[]): string[] {
  const names = new Set<string>();
  specs.forEach((spec, i) => {
    const { name } = validFields({ name: curveSchema.shape.name }, spec);
    if (name === undefined) return;
    if (names.has(name)) checker.fault(`curves[${i}].name`, `${quote(name)} names two curves`);
    names.add(name);
  });
  return [...names];
}

export function checkCharacters(checker: Checker, specs: Record<string, unknown>): Cast {
  const cast: Cast = new Map();
  for (const [name, spec] of Object.entries(specs)) {
    const field = (...path: PropertyKey[]) => fieldName("characters", name, ...path);
    const { asset, lods, hide, tintMaterials, clips, map } = validFields(characterSchema.shape, spec);
    const file = modelOf(checker, field("asset"), asset);
    cast.set(name, { file, aliases: clips });
    for (const [i, lod] of lods?.entries() ?? []) {
      const isBuiltin = [file, checker.asset(field("lods", i), lod, "model")].some((one) => one?.format === "builtin");
      if (isBuiltin) checker.fault(field("lods", i), "a built-in character has levels of detail of its own");
    }
    if (!file) continue;
    checkVariety(checker, name, spec, file);
    const meshes = file.meshes.flatMap((mesh) => mesh.names);
    checkPatterns(checker, (i) => field("hide", i), file, "mesh", hide, meshes);
    checkPatterns(checker, (i) => field("tintMaterials", i), file, "material", tintMaterials, file.materials);
    checkClips(checker, name, file, { clips, map });
  }
  for (const [name, members] of checkMembers(checker, specs)) {
    for (const member of members) cast.set(member, cast.get(name) ?? {});
  }
  return cast;
}

function clipNames(file: ModelSummary): string[] {
  return file.clips.map((clip) => clip.name);
}

function checkLayerCast(checker: Checker, index: number, spec: Record<string, unknown>, cast: Cast): void {
  const { characters = [], clips: own = [], motion, modifiers = [] } = validFields(layerFields, spec);
  const at = (...path: PropertyKey[]) => fieldName("layers", index, ...path);
  const field = (list: string, i: number, name: string) => at(list, Array.isArray(spec[list]) ? i : name);
  const clips = [
    ...own.map(({ name }, j) => ({ name, where: field("clips", j, name) })),
    ...(motion ? clipsOfMotion(motion) : []).map(({ name, path }) => ({ name, where: at("motion", ...path) })),
    ...clipsOfModifiers(modifiers).map(({ name, path }) => ({ name, where: at("modifiers", ...path) })),
  ];
  characters.forEach(({ name: character }, i) => {
    const member = cast.get(character);
    if (!member) {
      const message = `there is no character ${quote(character)}. ${suggest(character, [...cast.keys()])}`;
      checker.fault(field("characters", i, character), message);
      return;
    }
    const { file, aliases } = member;
    if (!file || !aliases) return;
    clips.forEach(({ name, where }) => {
      if (Object.hasOwn(aliases, name) || findClip(aliases, file, name)) return;
      const advice = suggest(name, [...Object.keys(aliases), ...clipNames(file)]);
      checker.fault(where, `${quote(character)} has no clip ${quote(name)}. ${advice}`);
    });
  });
  const files = characters.map(({ name }) => cast.get(name)?.file);
  if (files.length === 0 || files.includes(undefined)) return;
  const shapes = [...new Set(files.flatMap((file) => file?.shapes ?? []))];
  modifiers.forEach((modifier, i) => {
    if (modifier.type !== "expression" || shapes.includes(modifier.shape)) return;
    const message = `none of the layer's characters has the blend shape ${quote(modifier.shape)}`;
    checker.fault(at("modifiers", i, "shape"), `${message}. ${suggest(modifier.shape, shapes)}`);
  });
}

function checkSolverNeeds(
  checker: Checker,
  field: string,
  spec: Record<string, unknown>,
  set: SetPieces,
  curves: string[],
): void {
  if (!isSolverName(spec.solver)) return;
  const plan = solverPlans[spec.solver];
  const params = validFields(plan.fields, spec);
  const { setPieces = [], curves: guides = [], tables = [], characters = [] } = plan.needs(params);
  const isWhole = Object.keys(params).length === Object.keys(plan.fields).length;
  const fault = isWhole && plan.fault?.(params);
  if (fault) checker.fault(field, fault);
  const cast = validFields(layerFields, spec).characters?.map(({ name }) => name);
  for (const { field: own, name } of characters) {
    if (cast && !cast.includes(name))
      checker.fault(`${field}.${own}`, `${quote(name)} is not among the layer's characters. ${suggest(name, cast)}`);
  }
  for (const { field: own, name } of setPieces) {
    const piece = set.get(name);
    if (!piece) {
      checker.fault(`${field}.${own}`, `there is no set piece ${quote(name)}. ${suggest(name, [...set.keys()])}`);
    } else if (piece.moves) {
      checker.fault(`${field}.${own}`, `${quote(name)} must be still: give it no keys, and \`animation: false\``);
    }
  }
  for (const { field: own, name } of guides) {
    if (!curves.includes(name))
      checker.fault(`${field}.${own}`, `there is no curve ${quote(name)}. ${suggest(name, curves)}`);
  }
  for (const { field: own, asset, fault } of tables) {
    const table = checker.asset(`${field}.${own}`, asset, "table");
    const message = table && fault(table);
    if (message) checker.fault(`${field}.${own}`, message);
  }
}

function checkTime(checker: Checker, field: string, time: z.infer<typeof layerFields.time>, frames: number[]): void {
  const [first, last] = simulatedRange(time, frames);
  const [from, to] = simulatedRange({ offset: time.offset }, frames);
  if (from < first || to > last) {
    checker.fault(
      field,
      `with an offset of ${time.offset} the shot needs frames ${from} to ${to}, but the range is ${first} to ${last}`,
    );
  } else if (last - first >= LIMITS.frames) {
    checker.fault(field, `frames ${first} to ${last} are more than ${theLimit("frames")} to simulate`);
  }
}
