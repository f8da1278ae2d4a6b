import { affineFromTransform, identityAffine, invertAffine, multiplyAffines } from "./affine.ts";
import { multiplyQuats, type Quat, quatFromAxes, quatFromAxisAngle } from "./quaternion.ts";
import { mixTransforms, TRANSFORM } from "./transform.ts";
import { cross, DEGREES, dot, lastAtOrBefore, lerp, normalize, subtract, type Vec3, vec3At } from "./vector.ts";

/** A perspective camera that looks down its -Z, with +Y up. Between frames it moves as USD would move it. */
export interface Camera {
  resolution: [width: number, height: number];
  /** Millimetres, in the picture's own shape. */
  aperture: [width: number, height: number];
  apertureOffset: [x: number, y: number];
  clippingRange: [near: number, far: number];
  /** Frames, relative to the one that is exposed. Open for less than a whole frame. */
  shutter: [open: number, close: number];
  /** Ascending: the shot's frames and their neighbours, which the shutter reaches towards. */
  frames: number[];
  /** One transform for each frame. */
  transforms: Float64Array;
  /** Millimetres, one for each frame. */
  focalLengths: Float64Array;
}

/** A region of the picture plane, in pixels from the picture's top left corner. */
export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A camera at one moment. */
export interface View {
  /** From the world to (x * depth, y * depth, depth), where x and y are in pixels. It does not mirror. */
  toScreen: Float64Array;
  position: Vec3;
  /** Pixels that one metre covers at a depth of one metre. */
  focalPixels: number;
  near: number;
  far: number;
}

/** The moments of an exposure at which motion is sampled, the frame itself first. */
export function shutterOffsets([open, close]: Camera["shutter"]): number[] {
  return [...new Set([0, open, close])];
}

/** The picture, with `margin` times its size added on each side. */
export function pictureRect({ resolution: [width, height] }: Camera, margin = 0): Rect {
  const x = Math.ceil(width * margin);
  const y = Math.ceil(height * margin);
  return { left: -x, top: -y, right: width + x, bottom: height + y };
}

export function growRect({ left, top, right, bottom }: Rect, pixels: number): Rect {
  return { left: left - pixels, top: top - pixels, right: right + pixels, bottom: bottom + pixels };
}

export function viewAt(camera: Camera, time: number): View {
  const { frames, transforms, focalLengths, resolution, aperture, apertureOffset, clippingRange } = camera;
  const key = lastAtOrBefore(frames, time);
  const next = Math.min(key + 1, frames.length - 1);
  const t = time - frames[key];
  const transform = new Float64Array(TRANSFORM);
  mixTransforms(transforms, key * TRANSFORM, transforms, next * TRANSFORM, t, transform);

  const toScreen = identityAffine();
  affineFromTransform(transform, 0, toScreen, 0);
  invertAffine(toScreen, 0, toScreen, 0);

  const focalLength = lerp(focalLengths[key], focalLengths[next], t);
  const [perMillimetreX, perMillimetreY] = resolution.map((pixels, axis) => pixels / aperture[axis]);
  const focalX = focalLength * perMillimetreX;
  const focalY = focalLength * perMillimetreY;
  const centerX = resolution[0] / 2 - apertureOffset[0] * perMillimetreX;
  const centerY = resolution[1] / 2 + apertureOffset[1] * perMillimetreY;
  multiplyAffines([focalX, 0, 0, 0, -focalY, 0, -centerX, -centerY, -1, 0, 0, 0], 0, toScreen, 0, toScreen, 0);

  const [near, far] = clippingRange;
  return { toScreen, position: vec3At(transform, 0), focalPixels: Math.max(focalX, focalY), near, far };
}

/** Level, but for `rollDegrees` counter-clockwise. Looking straight down, the top of the picture is towards -Z. */
export function lookAtRotation(position: Vec3, target: Vec3, rollDegrees: number): Quat {
  const away = normalize(subtract(position, target));
  const back: Vec3 = dot(away, away) === 0 ? [0, 0, 1] : away;
  const level = cross([0, 1, 0], back);
  const right: Vec3 = dot(level, level) < 1e-18 ? [1, 0, 0] : normalize(level);
  const aim = quatFromAxes(right, cross(back, right), back);
  return multiplyQuats(aim, quatFromAxisAngle([0, 0, 1], rollDegrees * DEGREES));
}

/** Ascending frames, with the ones next to them that an exposure reaches towards. */
export function withNeighbours(frames: readonly number[]): number[] {
  return [...new Set(frames.flatMap((frame) => [frame - 1, frame, frame + 1]))];
}
