import { type Clip, type Model, pointsAt, probesOf, type Skeleton, transformModel } from "@crowdfarm/character";
import { InputError } from "@crowdfarm/common";
import {
  addScaled,
  DEGREES,
  multiplyQuats,
  normalize,
  ROTATION,
  rotated,
  TRANSFORM,
  type Vec3,
} from "@crowdfarm/geometry";
import { vec3 } from "gl-matrix";
import { changePoses, movePose } from "../edit/poses.ts";
import { type Humanoid, type Limbs, SIDES } from "../humanoid/humanoid.ts";
import { arc, evenTimes, inverse, newQuat, newVec3, quantile, UP } from "../maths.ts";
import { type WorldPose, worldPose, worldPoseAt } from "../rig/world-pose.ts";
import { STANDARD_LEG } from "./footing.ts";
import { orientationOf } from "./orientation.ts";
import { type Marker, standIn } from "./stand-in.ts";

// Lengths are metres on a standard leg.

/** The foot of a skeleton that has no mesh: from the ankle, and the least from the toe joint to the ground. */
const FOOT = { height: 0.07, heel: 0.055, ball: 0.13, underToes: 0.015 };
const RATE = 10;
/** An ankle slower than this is standing, most often flat. A foot further from its rest pose than this is not flat. */
const STANDING_SPEED = 0.15;
const MOST_TILT = 35 * DEGREES;

/**
 * Makes a character of a bare skeleton and one clip: of standard size, Y up, with markers for a mesh, and with the
 * ground at 0. Its rest pose faces +Z with flat feet.
 */
export function actorOf(bare: Skeleton, humanoid: Humanoid, take: Clip): Model {
  const { leg, restTurn, motionTurn } = orientationOf(bare, humanoid, take);
  if (!(leg > 0)) throw new InputError(`its legs have no length. Check the joints in "map".`);
  const sized = transformModel({ ...standIn(bare, []), clips: [take] }, newQuat(), STANDARD_LEG / leg);
  const { skeleton } = sized;
  movePose(skeleton, skeleton.restPose, newVec3(), restTurn);
  const upright = changePoses(sized.clips[0], (pose) => movePose(skeleton, pose, newVec3(), motionTurn));

  const times = [...evenTimes(upright.duration, RATE)];
  const poses = times.map((time) => worldPoseAt(skeleton, upright, time));
  for (const side of SIDES) flattenFoot(skeleton, humanoid[side].foot, poses);
  const rest = worldPose(skeleton);
  const soles = SIDES.flatMap((side) => soleMarkers(humanoid[side], rest));
  const restFloor = Math.min(...soles.map(({ place }) => place[1]));
  const { hips, spine, head, left, right } = humanoid;
  const joints = [hips, ...spine, head, ...Object.values(left), ...Object.values(right)].filter(
    (joint) => joint !== undefined,
  );
  const actor = standIn(skeleton, [...soles, ...joints.map((joint) => ({ joint, place: rest.places[joint] }))]);
  movePose(skeleton, skeleton.restPose, [0, -restFloor, 0]);

  const { body } = probesOf(actor);
  const lows = times.map((time) => Math.min(...pointsAt(body, skeleton, upright, time).filter((_, i) => i % 3 === 1)));
  const floor = quantile(lows, 0.25);
  return { ...actor, clips: [changePoses(upright, (pose) => movePose(skeleton, pose, [0, -floor, 0]))] };
}

/** The rest pose of a capture seldom has flat feet. This turns a foot in it to the way that it usually stands. */
function flattenFoot(skeleton: Skeleton, foot: number, poses: WorldPose[]): void {
  const standing = poses
    .slice(1)
    .filter(({ places }, i) => vec3.distance(places[foot], poses[i].places[foot]) * RATE < STANDING_SPEED);
  if (standing.length === 0) return;
  const ups = standing.map(({ rotations }) => rotated(inverse(rotations[foot]), UP));
  const usual = (axis: number) =>
    quantile(
      ups.map((up) => up[axis]),
      0.5,
    );
  const { rotations } = worldPose(skeleton);
  const restingUp = normalize(rotated(rotations[foot], [usual(0), usual(1), usual(2)]));
  if (restingUp[1] < Math.cos(MOST_TILT)) return;
  const flat = multiplyQuats(arc(restingUp, UP), rotations[foot]);
  skeleton.restPose.set(multiplyQuats(inverse(rotations[skeleton.parents[foot]]), flat), foot * TRANSFORM + ROTATION);
}

function soleMarkers({ foot, toes }: Limbs, { places }: WorldPose): Marker[] {
  const ankle = places[foot];
  const ball = toes === undefined ? addScaled(ankle, [0, 0, 1], FOOT.ball) : places[toes];
  const ground = Math.min(ankle[1] - FOOT.height, ball[1] - FOOT.underToes);
  const under = ([x, , z]: Vec3, ahead: number): Vec3 => [x, ground, z + ahead];
  return [under(ankle, -FOOT.heel), under(ball, 0)].map((place) => ({ joint: foot, place }));
}
