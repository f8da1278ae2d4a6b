import { type Quat, subtract, type Vec3 } from "@crowdfarm/geometry";
import { quat, vec3 } from "gl-matrix";
import { LEFT, newQuat } from "../maths.ts";

/** A foot that stands flat. Its origin is on the ground under its ball. */
export interface Sole {
  ankle: Vec3;
  /** What it turns about when the heel is up, and when the toes are. */
  ball: Vec3;
  heel: Vec3;
  /** From the ball to the tip; 0 for a foot without toes, whose ball is its tip. */
  toes: number;
  /** From the middle to the further side. */
  halfWidth: number;
}

/** How a foot stands, in terms that suit a foot of any size. Angles are in radians, and apply from the last up. */
export interface Footing {
  /** Where the sole's origin would be with the pitch rolled back. It stands still while a planted foot rolls. */
  place: Vec3;
  yaw: number;
  roll: number;
  /** Positive raises the heel. */
  pitch: number;
}

/** Vertices within this part of the ankle's height from the ground are the underside. */
const UNDERSIDE = 0.15;

/** From the rest pose. `floor` is the height of the ground under the foot. */
export function measureSole(points: Vec3[], ankle: Vec3, toeJoint: Vec3 | undefined): Sole & { floor: number } {
  const all = [ankle, ...points];
  const floor = all.reduce((low, [, y]) => Math.min(low, y), Infinity);
  const underside = all.filter(([, y]) => y <= floor + UNDERSIDE * (ankle[1] - floor)).map(([, , z]) => z);
  const back = underside.reduce((a, b) => Math.min(a, b));
  const tip = underside.reduce((a, b) => Math.max(a, b));
  const ball: Vec3 = toeJoint ?? [ankle[0], floor, tip];
  const origin: Vec3 = [ball[0], floor, ball[2]];
  return {
    floor,
    ankle: subtract(ankle, origin),
    ball: subtract(ball, origin),
    heel: [0, 0, back - ball[2]],
    halfWidth: all.reduce((most, [x]) => Math.max(most, Math.abs(x - ball[0])), 0),
    toes: Math.max(0, tip - ball[2]),
  };
}

const pitched = newQuat();

/** The foot's rotation, and the ankle's offset from the footing's place. */
export function rollFoot(sole: Sole, { yaw, roll, pitch }: Footing, rotation: Quat, ankle: Vec3): void {
  const pivot = pitch > 0 ? sole.ball : sole.heel;
  quat.rotateZ(rotation, quat.rotateY(rotation, quat.identity(rotation), yaw), roll);
  vec3.transformQuat(ankle, vec3.subtract(ankle, sole.ankle, pivot), quat.setAxisAngle(pitched, LEFT, pitch));
  vec3.transformQuat(ankle, vec3.add(ankle, ankle, pivot), rotation);
  quat.rotateX(rotation, rotation, pitch);
}
