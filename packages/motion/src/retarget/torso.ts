import { type Capsule, skinningMatrices } from "@crowdfarm/character";
import { clamp, DEGREES, type Quat, quatFromAxisAngle, rotated, subtract, type Vec3 } from "@crowdfarm/geometry";
import { vec3 } from "gl-matrix";
import { FORWARD, inverse, newVec3 } from "../maths.ts";
import { posedCapsules } from "../rig/capsules.ts";
import type { Rig } from "../rig/rig.ts";
import { type WorldPose, worldPose } from "../rig/world-pose.ts";
import { Limb } from "./limb.ts";

interface Solid {
  from: Vec3;
  to: Vec3;
  radius: number;
}

/** A point along an arm, and how thick the arm is there. */
export interface ArmPoint {
  /** As `Limb.pointAt` takes it. */
  along: number;
  radius: number;
}

/** What still overlaps with the arm spread this far is built in, as on a stubby character, and is not counted. */
const MOST_SPREAD = 35 * DEGREES;

const axis = newVec3();
const offset = newVec3();

/** What arms must keep out of: the trunk and the thighs. */
export class Torso {
  /** The same for both arms. The top of the upper arm is left out, since it is joined to the torso. */
  readonly armPoints: ArmPoint[];
  readonly #carried: { joint: number; from: Vec3; to: Vec3; solid: Solid }[];
  /** The trunk's capsules lie across it like a stack of logs, and these fill the grooves between them. */
  readonly #fillers: { below: Solid; above: Solid; solid: Solid }[];
  readonly #solids: Solid[];

  /** `margin` thickens the arms by a part of their length. */
  constructor({ skeleton, humanoid, sides, arm }: Rig, capsules: Capsule[], margin = 0) {
    const rest = worldPose(skeleton);
    const resting = posedCapsules(capsules, skinningMatrices(skeleton, skeleton.restPose));
    const carriedBy = (joint: number) => {
      const local = (point: Vec3) => rotated(inverse(rest.rotations[joint]), subtract(point, rest.places[joint]));
      return resting
        .filter((capsule) => capsule.joint === joint)
        .map(({ from, to, radius }) => ({ joint, from: local(from), to: local(to), solid: solidOf(radius) }));
    };
    const trunk = [humanoid.hips, ...humanoid.spine].flatMap(carriedBy);
    this.#carried = [...trunk, ...sides.flatMap(({ joints }) => carriedBy(joints.upperLeg))];
    this.#fillers = trunk.slice(1).map(({ solid: above }, i) => {
      const below = trunk[i].solid;
      return { below, above, solid: solidOf((below.radius + above.radius) / 2) };
    });
    this.#solids = [...this.#carried, ...this.#fillers].map(({ solid }) => solid);

    const { upperArm, lowerArm, hand } = humanoid.left;
    const [upper, lower, palm] = [upperArm, lowerArm, hand].map(
      (joint) => carriedBy(joint)[0]?.solid.radius ?? arm / 15,
    );
    this.follow(rest);
    const spread = new Limb(sides[0].arm);
    const turn = quatFromAxisAngle(FORWARD, MOST_SPREAD);
    spread.hang(rest.places[upperArm], [turn, turn]);
    this.armPoints = [
      { along: 0.5, radius: upper * 0.8 },
      { along: 1, radius: (upper + lower) / 2 },
      { along: 1.33, radius: lower },
      { along: 1.67, radius: lower },
      { along: 2, radius: lower },
      // Wide enough for the thumb, which a hand's capsule leaves out.
      { along: 2.35, radius: Math.max(palm, 0.085 * arm) },
      { along: 2.6, radius: palm },
    ].map(({ along, radius }) => {
      const padded = radius + margin * arm;
      return { along, radius: padded - this.depthOf(spread.pointAt(along, newVec3()), padded, newVec3()) };
    });
  }

  follow({ places, rotations }: WorldPose): void {
    for (const { joint, from, to, solid } of this.#carried) {
      carry(solid.from, from, places[joint], rotations[joint]);
      carry(solid.to, to, places[joint], rotations[joint]);
    }
    for (const { below, above, solid } of this.#fillers) {
      vec3.lerp(solid.from, below.from, above.from, 0.5);
      vec3.lerp(solid.to, below.to, above.to, 0.5);
    }
  }

  /** How deep a ball is in the torso, or 0. `way` becomes the direction out, blended over the solids that it is in. */
  depthOf(centre: Vec3, radius: number, way: Vec3): number {
    let deepest = 0;
    vec3.zero(way);
    for (const solid of this.#solids) {
      vec3.subtract(axis, solid.to, solid.from);
      vec3.subtract(offset, centre, solid.from);
      vec3.scaleAndAdd(offset, offset, axis, -clamp(vec3.dot(offset, axis) / (vec3.dot(axis, axis) + 1e-12), 0, 1));
      const squared = vec3.dot(offset, offset);
      if (squared >= Math.max(0, solid.radius + radius) ** 2) continue;
      const distance = Math.sqrt(squared);
      const depth = solid.radius + radius - distance;
      vec3.scaleAndAdd(way, way, offset, depth / (distance + 1e-9));
      deepest = Math.max(deepest, depth);
    }
    if (deepest > 0) vec3.normalize(way, way);
    return deepest;
  }
}

function solidOf(radius: number): Solid {
  return { from: newVec3(), to: newVec3(), radius };
}

function carry(out: Vec3, local: Vec3, place: Vec3, rotation: Quat): void {
  vec3.add(out, vec3.transformQuat(out, local, rotation), place);
}
