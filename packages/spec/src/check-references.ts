import { isRecord, LIMITS, quote, suggest, theLimit } from "@crowdfarm/common";
import type { AssetSummary } from "@crowdfarm/importers/summary";
import { cameraSchema } from "./camera.ts";
import { checkMembers, checkVariety, modelOf } from "./cast/check.ts";
import { characterSchema } from "./character.ts";
import { checkClips } from "./check-clips.ts";
import type { Cast } from "./check-layer-cast.ts";
import { checkName, checkPatterns, namesOf } from "./check-names.ts";
import { checkScene } from "./check-scene.ts";
import { Checker, entries, validFields } from "./checker.ts";
import { fieldName } from "./faults.ts";
import { formatFrames } from "./frames.ts";
import { type LayerSpec, shotLayerFields, simulatedRange } from "./layer.ts";
import { shotSchema } from "./shot.ts";

// The checks that a schema cannot make: that assets, characters, clips and set pieces exist. They read whatever part
// of a spec is valid, so that one refusal lists every fault.

const TIMING_FIELDS = shotSchema.pick({ frames: true, preview: true, render: true, chunkSize: true }).shape;
const LIKELY_CENTIMETRES = 50;

export function checkReferences(spec: Record<string, unknown>, summaries: ReadonlyMap<string, AssetSummary>): Checker {
  const checker = new Checker(summaries);
  const { frames, preview, render, chunkSize } = validFields(TIMING_FIELDS, spec);
  checkCamera(checker, spec.camera);
  const cast = checkCharacters(checker, isRecord(spec.characters) ? spec.characters : {});
  const known = {
    cast: isRecord(spec.characters) ? cast : undefined,
    elements: namesOf(checker, ["elements"], spec.elements, "elements"),
  };
  checkScene(checker, [], spec, known);
  for (const [i, element] of entries(spec.elements).entries()) checkScene(checker, ["elements", i], element, known);
  const layers = entries(spec.layers);
  layers.forEach((layer, i) => {
    const { time } = validFields(shotLayerFields, layer);
    if (frames && time) checkTime(checker, `layers[${i}].time`, time, frames);
  });
  const inShot = new Set(frames);
  for (const [field, pictures] of Object.entries({ preview, render })) {
    const outside = ((frames && pictures?.frames) || []).filter((frame) => !inShot.has(frame));
    if (outside.length > 0)
      checker.fault(`${field}.frames`, `the shot's frames do not include ${formatFrames(outside)}`);
  }
  if (frames && chunkSize && preview) {
    // Each chunk has a cull, and each layer a pose-reuse and an unroll for it.
    const jobs = Math.ceil(frames.length / chunkSize) * (1 + 2 * layers.length) + (preview.frames || []).length;
    const message = `the shot would need ${jobs} jobs, over ${theLimit("jobs")}. Raise chunkSize, or preview fewer frames`;
    if (jobs > LIMITS.jobs) checker.fault("chunkSize", message);
  }
  return checker;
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

export function checkCharacters(checker: Checker, specs: Record<string, unknown>): Cast {
  const cast: Cast = new Map();
  for (const [name, spec] of Object.entries(specs)) {
    const field = (...path: PropertyKey[]) => fieldName("characters", name, ...path);
    const {
      asset,
      height = 0,
      lods,
      hide,
      tintMaterials,
      sockets,
      clips,
      map,
    } = validFields(characterSchema.shape, spec);
    const file = modelOf(checker, field("asset"), asset);
    if (height >= LIKELY_CENTIMETRES)
      checker.warn(field("height"), `it will be ${height} m tall. For ${height} cm, write ${height / 100}`);
    cast.set(name, { file, aliases: clips, sockets });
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

function checkTime(checker: Checker, field: string, time: LayerSpec["time"], frames: number[]): void {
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
