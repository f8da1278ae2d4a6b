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
import { importCamera } from "@crowdfarm/importers";
import { type CameraSpec, parseFrames } from "@crowdfarm/spec";
import { loadAsset } from "../assets.ts";
import type { CameraParams } from "./plan.ts";

const DEFAULT_FOCAL_LENGTH = 35;
const DEFAULT_APERTURE = 36;
const DEFAULT_NEAR = 0.1;
const DEFAULT_FAR = 10_000;
/** Frames. One exposure must end before the next begins, for a shared pose to change its leader in between. */
const LONGEST_EXPOSURE = 0.998;

interface Source {
  at(frame: number): { transform: number[]; focalLength: number };
  near?: number;
  far?: number;
}

export async function prepareCamera(context: JobContext, params: CameraParams, warn: Warn) {
  const { camera: spec } = params;
  const aperture = apertureOf(spec);
  const source = spec.asset === undefined ? keyed(spec) : await imported(context, spec.asset, params, aperture, warn);
  const frames = withNeighbours(parseFrames(params.frames));
  const samples = frames.map(source.at);
  const [open, close] = spec.shutter;
  const shortening = Math.min(1, LONGEST_EXPOSURE / (close - open));
  const camera: Camera = {
    resolution: spec.resolution,
    aperture,
    apertureOffset: spec.apertureOffset,
    clippingRange: spec.clippingRange ?? [source.near ?? DEFAULT_NEAR, source.far ?? DEFAULT_FAR],
    shutter: [open * shortening, close * shortening],
    frames,
    transforms: Float64Array.from(samples.flatMap(({ transform }) => transform)),
    focalLengths: Float64Array.from(samples, ({ focalLength }) => focalLength),
  };
  return camera;
}

/** The part of the film back that the picture shows. It fits the width, unless only the height is given. */
function apertureOf({ resolution, pixelAspect, horizontalAperture, verticalAperture }: CameraSpec): [number, number] {
  const shape = (resolution[0] * pixelAspect) / resolution[1];
  const width = horizontalAperture ?? (verticalAperture ? verticalAperture * shape : DEFAULT_APERTURE);
  return [width, width / shape];
}

function keyed({ keys = [], focalLength = DEFAULT_FOCAL_LENGTH }: CameraSpec): Source {
  return {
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
  [width, height]: [number, number],
  warn: Warn,
): Promise<Source> {
  const { name, rotationOrder, startFrame = 0 } = spec;
  const file = await importCamera(await loadAsset(context, asset), { name, rotationOrder, fps });
  // The file's vertical angle spans its own film back, which need not have the picture's shape.
  const filmHeight = file.aspectRatio ? width / file.aspectRatio : (spec.verticalAperture ?? height);
  return {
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
