import { type Capsule, type Model, skinningMatrices } from "@crowdfarm/character";
import { AFFINE, addScaled, dot, inverseOf, normalize, subtract, transformPoint, type Vec3 } from "@crowdfarm/geometry";
import { vec3 } from "gl-matrix";
import { type Humanoid, SIDES } from "../humanoid/humanoid.ts";
import { quantile, scaleAt } from "../maths.ts";
import { fleshOf } from "./flesh.ts";
import { worldPose } from "./world-pose.ts";

type Shape = Omit<Capsule, "joint">;

/** The share of a part's vertices that may stick out at each side, as buckles and spikes do. */
const STRAYS = 0.03;
/** Fewer vertices than this have no shape to fit. */
const LEAST_VERTICES = 4;

/** The model's own capsules, or else fitted ones. */
export function capsulesOf(model: Model, humanoid: Humanoid): Capsule[] {
  return model.capsules ?? fitCapsules(model, humanoid);
}

/** One capsule for each part of the trunk and limbs that carries vertices, and one for the head. */
export function fitCapsules(model: Model, humanoid: Humanoid): Capsule[] {
  const { places } = worldPose(model.skeleton);
  const fits = new Map<number, (points: Vec3[]) => Shape>();
  for (const joint of [humanoid.hips, ...humanoid.spine, humanoid.head]) fits.set(joint, withinBox);
  for (const side of SIDES) {
    const { upperArm, lowerArm, hand, upperLeg, lowerLeg, foot } = humanoid[side];
    const bone = (from: number, to: number) => fits.set(from, (points) => aroundBone(points, places[from], places[to]));
    bone(upperArm, lowerArm);
    bone(lowerArm, hand);
    bone(upperLeg, lowerLeg);
    bone(lowerLeg, foot);
    fits.set(foot, withinBox);
    fits.set(hand, (points) => aroundHand(points, places[lowerArm], places[hand]));
  }
  return fittedTo(model, fits);
}

/** Each of some joints' shapes is fitted to the vertices that it carries at rest. */
export function fittedTo(model: Model, fits: Map<number, (points: Vec3[]) => Shape>): Capsule[] {
  const flesh = fleshOf(model, [...fits.keys()]);
  const skinning = skinningMatrices(model.skeleton, model.skeleton.restPose);
  return [...fits].flatMap(([joint, fit]) => {
    const points = flesh.get(joint) ?? [];
    const toBind = inverseOf(skinning.subarray(joint * AFFINE, (joint + 1) * AFFINE));
    return points.length < LEAST_VERTICES || !toBind ? [] : [{ joint, ...moved(fit(points), toBind, 0) }];
  });
}

/** Where some capsules are in a pose, given its skinning matrices. */
export function posedCapsules(capsules: Capsule[], skinning: Float64Array): Capsule[] {
  return capsules.map((capsule) => ({ joint: capsule.joint, ...moved(capsule, skinning, capsule.joint) }));
}

function moved({ from, to, radius }: Shape, matrices: Float64Array, joint: number): Shape {
  const move = (point: Vec3) => transformPoint(matrices, joint * AFFINE, point);
  return { from: move(from), to: move(to), radius: radius * scaleAt(matrices, joint) };
}

/** Along the longest side of the points' box, and as thick as the next. */
function withinBox(points: Vec3[]): Shape {
  const ends = (share: number) =>
    [0, 1, 2].map((axis) =>
      quantile(
        points.map((point) => point[axis]),
        share,
      ),
    );
  const [lows, highs] = [ends(STRAYS), ends(1 - STRAYS)];
  const halves = highs.map((high, axis) => (high - lows[axis]) / 2);
  const [long, middling] = [0, 1, 2].sort((a, b) => halves[b] - halves[a]);
  const centre: Vec3 = [lows[0] + halves[0], lows[1] + halves[1], lows[2] + halves[2]];
  const reach: Vec3 = [0, 0, 0];
  reach[long] = halves[long] - halves[middling];
  return { from: subtract(centre, reach), to: addScaled(centre, reach, 1), radius: halves[middling] };
}

function aroundBone(points: Vec3[], from: Vec3, to: Vec3): Shape {
  const along = normalize(subtract(to, from));
  const distances = points.map((point) => {
    const offset = subtract(point, from);
    return vec3.length(addScaled(offset, along, -dot(offset, along)));
  });
  return { from, to, radius: quantile(distances, 0.6) };
}

/** A hand is no longer or thicker than its forearm is long. Whatever lies further out is a thing that it holds. */
function aroundHand(points: Vec3[], elbow: Vec3, wrist: Vec3): Shape {
  const forearm = subtract(wrist, elbow);
  const near = points.filter((point) => vec3.distance(point, wrist) < vec3.length(forearm));
  return aroundBone([wrist, ...near], wrist, addScaled(wrist, forearm, 0.5));
}
