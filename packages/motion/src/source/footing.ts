import { clamp, type Quat, rotated, subtract, type Vec3 } from "@crowdfarm/geometry";
import { FORWARD, LEFT, newQuat, newVec3, UP } from "../maths.ts";
import { type Footing, rollFoot, type Sole } from "../rig/sole.ts";

/** Metres from hip to ankle. Motion is judged at this size, so that one set of thresholds serves mice and giants. */
export const STANDARD_LEG = 0.84;

/** The inverse of `rollFoot`. */
export function footingOf(sole: Sole, ankle: Vec3, turn: Quat): Footing {
  // The foot's sideways axis gives its yaw even when its toes point straight down.
  const [x, y, z] = rotated(turn, LEFT);
  const footing = {
    place: ankle,
    yaw: Math.atan2(-z, x),
    roll: Math.asin(clamp(y, -1, 1)),
    pitch: Math.atan2(-rotated(turn, FORWARD)[1], rotated(turn, UP)[1]),
  };
  const offset = newVec3();
  rollFoot(sole, footing, newQuat(), offset);
  return { ...footing, place: subtract(ankle, offset) };
}
