import type { Warn } from "@crowdfarm/common";
import type { JobContext } from "@crowdfarm/farm/graph";
import {
  type Camera,
  DEGREES,
  keysAround,
  lerp,
  lerpVec3,
  lookAtRotation,
  makeTransform,
  withNeighbours,
} from "@crowdfarm/geometry";
import { type ImportedCamera, importCamera } from "@crowdfarm/importers";
import { type CameraSpec, parseFrames } from "@crowdfarm/spec";
import { loadAsset } from "../assets.ts";
import type { CameraParams } from "./plan.ts";

const DEFAULT_FOCAL_LENGTH = 35;
const DEFAULT_APERTURE = 36;
const DEFAULT_SHUTTER = [-0.25, 0.25];
const DEFAULT_NEAR = 0.1;
const DEFAULT_FAR = 10_000;
/** Frames. One exposure must end before the next begins, for a shared pose to change its leader in between. */
const LONGEST_EXPOSURE = 0.998;

interface Source extends Pick<ImportedCamera, "near" | "far" | "shutter"> {
  at(frame: number): { transform: number[]; focalLength: number };
  aperture: [number, number];
  apertureOffset?: [number, number];
}

export async function prepareCamera(context: JobContext, params: CameraParams, warn: Warn) {
  const { camera: spec } = params;
  const source = spec.asset === undefined ? keyed(spec) : await imported(context, spec.asset, params, warn);
  const frames = withNeighbours(parseFrames(params.frames));
  const samples = frames.map(source.at);
  const [open, close] = spec.shutter ?? source.shutter ?? DEFAULT_SHUTTER;
  const shortening = Math.min(1, LONGEST_EXPOSURE / (close - open));
  const camera: Camera = {
    resolution: spec.resolution,
    aperture: source.aperture,
    apertureOffset: spec.apertureOffset ?? source.apertureOffset ?? [0, 0],
    clippingRange: spec.clippingRange ?? [source.near ?? DEFAULT_NEAR, source.far ?? DEFAULT_FAR],
    shutter: [open * shortening, close * shortening],
    frames,
    transforms: Float64Array.from(samples.flatMap(({ transform }) => transform)),
    focalLengths: Float64Array.from(samples, ({ focalLength }) => focalLength),
  };
  return camera;
}

/** The part of the film back that the picture shows. It fits the width, unless only the height is given. */
function apertureOf(spec: CameraSpec, usualWidth = DEFAULT_APERTURE): [number, number] {
  const { resolution, pixelAspect, horizontalAperture, verticalAperture } = spec;
  const shape = (resolution[0] * pixelAspect) / resolution[1];
  const width = horizontalAperture ?? (verticalAperture ? verticalAperture * shape : usualWidth);
  return [width, width / shape];
}

function keyed(spec: CameraSpec): Source {
  const { keys = [], focalLength = DEFAULT_FOCAL_LENGTH } = spec;
  return {
    aperture: apertureOf(spec),
    at(frame) {
      const [from, to, t] = keysAround(keys, frame);
      const position = lerpVec3(from.position, to.position, t);
      const rotation = lookAtRotation(position, lerpVec3(from.lookAt, to.lookAt, t), lerp(from.roll, to.roll, t));
      return {
        transform: makeTransform(position, rotation),
        focalLength: lerp(from.focalLength ?? focalLength, to.focalLength ?? focalLength, t),
      };
    },
  };
}

async function imported(
  context: JobContext,
  asset: string,
  { camera: spec, fps }: CameraParams,
  warn: Warn,
): Promise<Source> {
  const { name, rotationOrder, startFrame = 0 } = spec;
  const file = await importCamera(await loadAsset(context, asset), { name, rotationOrder, fps, warn });
  const { filmBack } = file;
  const [width, height] = apertureOf(spec, filmBack?.width);
  const growth = width / (filmBack?.width ?? width);
  // The file's vertical angle spans its own film back, which need not have the picture's shape.
  const filmHeight = file.aspectRatio ? width / file.aspectRatio : (spec.verticalAperture ?? height);
  return {
    aperture: [width, height],
    apertureOffset: filmBack && [filmBack.offset[0] * growth, filmBack.offset[1] * growth],
    shutter: file.shutter,
    near: file.near,
    far: file.far,
    at(frame) {
      const { position, orientation, verticalFov } = file.at(frame - startFrame);
      const focalLength = spec.focalLength ?? (verticalFov && filmHeight / (2 * Math.tan((verticalFov * DEGREES) / 2)));
      if (!focalLength)
        warn(`the file has no field of view, so the lens is ${DEFAULT_FOCAL_LENGTH} mm. Set focalLength`);
      return { transform: makeTransform(position, orientation), focalLength: focalLength || DEFAULT_FOCAL_LENGTH };
    },
  };
}
