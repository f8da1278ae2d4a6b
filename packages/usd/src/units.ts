// Everything is computed, and its bulk written, in metres with Y up. Transforms above it give the stage its own units.
import { type Camera, multiplyQuats, quatFromEuler, ROTATION, rotated, TRANSFORM, vec3At } from "@crowdfarm/geometry";
import type { Attribute, Units } from "./layer.ts";

export const METRES_Y_UP: Units = { upAxis: "Y", metersPerUnit: 1 };

/** In degrees about X. */
function turnBetween(from: Units, to: Units): number {
  if (from.upAxis === to.upAxis) return 0;
  return to.upAxis === "Z" ? 90 : -90;
}

/** The transform operations that bring what is in some units into others. None where they are the same. */
export function unitOps(from: Units, to: Units): Attribute[] {
  const turn = turnBetween(from, to);
  const scale = from.metersPerUnit / to.metersPerUnit;
  return [
    ...(turn === 0 ? [] : [{ name: "xformOp:rotateX:upAxis", type: "double", value: turn }]),
    ...(scale === 1 ? [] : [{ name: "xformOp:scale:units", type: "double3", value: [scale, scale, scale] }]),
  ];
}

/** Renderers disagree about a camera under a scale, so its numbers are converted. */
export function cameraIn(units: Units, camera: Camera): Camera {
  const { metersPerUnit } = units;
  const turn = quatFromEuler([turnBetween(METRES_Y_UP, units), 0, 0]);
  const transforms = camera.transforms.slice();
  for (let at = 0; at < transforms.length; at += TRANSFORM) {
    const [x, y, z, w] = transforms.subarray(at + ROTATION);
    const position = rotated(turn, vec3At(transforms, at)).map((metres) => metres / metersPerUnit);
    transforms.set([...position, ...multiplyQuats(turn, [x, y, z, w])], at);
  }
  const [near, far] = camera.clippingRange;
  return { ...camera, transforms, clippingRange: [near / metersPerUnit, far / metersPerUnit] };
}
