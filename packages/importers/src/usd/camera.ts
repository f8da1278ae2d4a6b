import { quote, type Warn } from "@crowdfarm/common";
import { DEGREES } from "@crowdfarm/geometry";
import { aimOf, type ImportedCamera } from "../imported-camera.ts";
import type { ModelSummary } from "../summary.ts";
import { EARLIEST, mergedTimes } from "./attribute.ts";
import type { Prim } from "./prim.ts";
import type { Stage } from "./stage.ts";
import { traverse } from "./traverse.ts";
import { worldMatrix, worldTimes } from "./xform.ts";

/** USD's own, for a camera that states none. */
const FALLBACK = { focalLength: 50, horizontalAperture: 20.955, verticalAperture: 15.2908 };
const LENS = ["focalLength", "horizontalAperture"];
const OFFSETS = ["horizontalApertureOffset", "verticalApertureOffset"];
const USUAL_FILM_WIDTH = 36;

/** Each goes by its name, or by its path where names repeat. A camera that is invisible still sees. */
export function camerasOf(stage: Stage): { name: string; prim: Prim }[] {
  const prims = traverse(stage.root).filter(({ type }) => type === "Camera");
  const areUnique = new Set(prims.map(({ name }) => name)).size === prims.length;
  return prims.map((prim) => ({ name: areUnique ? prim.name : prim.path, prim }));
}

function timesOf(camera: Prim): number[] {
  return mergedTimes([worldTimes(camera), camera.times(LENS)]);
}

function isOrthographic(camera: Prim): boolean {
  return camera.word("projection") === "orthographic";
}

export function summarizeCameras(stage: Stage): ModelSummary["cameras"] {
  return camerasOf(stage).map(({ name, prim }) => {
    if (isOrthographic(prim)) prim.warn("An orthographic camera cannot be used.");
    const times = timesOf(prim).map((time) => stage.seconds(time));
    return { name, ...(times.length > 0 && { keyed: [times[0], times[times.length - 1]] }) };
  });
}

/** Each frame is worked out from the file's own ops, so nothing is lost between sparse keys. */
export function usdCamera(prim: Prim, fps: number, warn?: Warn): ImportedCamera {
  const { stage } = prim;
  const warnOf = (cause: string) => warn?.(`${quote(stage.file)}: ${quote(prim.path)} ${cause}`);
  if (isOrthographic(prim)) throw prim.fault("is orthographic. Use a perspective camera.");
  const lens = (name: keyof typeof FALLBACK, time = EARLIEST) => {
    const value = prim.number(name, time) ?? FALLBACK[name];
    if (value >= 1e-9) return value;
    throw prim.fault(`has a ${name} of ${value}. It must be above 0.`);
  };
  const times = timesOf(prim);
  const codesPerFrame = stage.timeCodesPerSecond / fps;
  const [width, height] = [lens("horizontalAperture"), lens("verticalAperture")];
  const millimetres = lensUnit(width, stage.metersPerUnit);
  const [x, y] = OFFSETS.map((name) => (prim.number(name) ?? 0) * millimetres);

  if (!stage.root.metadata("metersPerUnit")) warnOf("is read in centimetres, since the file states no metersPerUnit.");
  const mismatch = stage.rateMismatch(fps);
  if (times.length > 0 && mismatch) warnOf(mismatch);
  if (OFFSETS.some((name) => prim.times([name]).some((time) => prim.number(name, time) !== prim.number(name))))
    warnOf("has an animated aperture offset, of which only the first value is read.");
  if (prim.number("fStop")) warnOf("has depth of field, which is not carried over.");
  if (prim.numbers("clippingPlanes", 4)?.length) warnOf("has clipping planes, which are not carried over.");

  return {
    at(frame) {
      const time = (times.at(0) ?? 0) + frame * codesPerFrame;
      const aim = aimOf(worldMatrix(prim, time));
      if (!aim) throw prim.fault("is scaled to nothing, so it looks nowhere. Give it a scale of 1.");
      // A film back that changes its width zooms, as a lens does.
      const focalLength = (lens("focalLength", time) * width) / lens("horizontalAperture", time);
      return { ...aim, verticalFov: (2 * Math.atan(height / (2 * focalLength))) / DEGREES };
    },
    aspectRatio: width / height,
    filmBack: { width: width * millimetres, offset: [x, y] },
    shutter: shutterOf(prim, codesPerFrame, warnOf),
    ...clippingOf(prim),
  };
}

/**
 * Millimetres in a unit of the lens. USD says a tenth of the stage's unit, and many programs write millimetres whatever
 * that is. The angle of view is the same either way, so this takes the one that gives the likelier film back.
 */
function lensUnit(width: number, metersPerUnit: number): number {
  const oddness = (unit: number) => Math.abs(Math.log((width * unit) / USUAL_FILM_WIDTH));
  return oddness(100 * metersPerUnit) < oddness(1) - 1e-6 ? 100 * metersPerUnit : 1;
}

function shutterOf(prim: Prim, codesPerFrame: number, warn: Warn): ImportedCamera["shutter"] {
  const ends = [prim.number("shutter:open"), prim.number("shutter:close")];
  if (ends.every((end) => end === undefined)) return undefined;
  const [open, close] = ends.map((end = 0) => end / codesPerFrame);
  if (open <= 0 && close >= 0 && close - open <= 1) return [open, close];
  warn(`has a shutter from ${open} to ${close} frames, which is not read: it must hold 0, and last a frame at most.`);
  return undefined;
}

/** The widest that it ever is. */
function clippingOf(prim: Prim): Pick<ImportedCamera, "near" | "far"> {
  let [near, far] = [Infinity, 0];
  for (const time of [EARLIEST, ...prim.times(["clippingRange"])]) {
    const range = prim.tuple("clippingRange", 2, time);
    if (range) [near, far] = [Math.min(near, range[0]), Math.max(far, range[1])];
  }
  if (near === Infinity) return {};
  if (near >= far || near < 0)
    throw prim.fault(`has a clippingRange from ${near} to ${far}. It must go from near to far.`);
  const { metersPerUnit } = prim.stage;
  return { near: near * metersPerUnit || undefined, far: far * metersPerUnit };
}
