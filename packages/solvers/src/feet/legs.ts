import { type Clip, loopTime, type Model, type Pose, PoseBlend, type Skeleton, samplePose } from "@crowdfarm/character";
import { type CrowdFrame, stackDepthOf } from "@crowdfarm/crowd";
import { ROTATION, subtract, TRANSFORM, vec3At } from "@crowdfarm/geometry";
import { type Rig, type RigSide, STANDARD_LEG } from "@crowdfarm/motion/legs";
import { compose, turned } from "../doubles.ts";
import { soleOf } from "./sole.ts";

const NO_TURN = Float64Array.of(0, 0, 0, 1);
const local = new Float64Array(ROTATION + 4);
const LEFT = [1, 0, 0];
/** Metres from heel to tip. */
export const USUAL_SOLE = 0.27;

/** One leg in the pose that was last taken, in the model's space. Joints count among `Legs.joints`. */
export interface Leg {
  upper: number;
  lower: number;
  foot: number;
  /** From the heel to the tip. */
  soleLength: number;
  /** From the heel to the tip: each point's joint, its place in that joint's space, and how far it is ahead of the middle. */
  sole: { joint: number; point: Float64Array; ahead: number }[];
  /** The model's +X at rest, in the foot's space. */
  sideways: Float64Array;
  /** Where the middle of the sole would be with the foot rolled flat. It stands still as a planted foot rolls. */
  x: number;
  z: number;
  /** The height of the sole's lowest point. */
  lift: number;
  /** Radians from +Z towards +X. */
  yaw: number;
}

/** A humanoid cut down to its legs and the joints above them, which is posed as `Crowd` poses the whole. */
export class Legs {
  /** The model's number for each. */
  readonly joints: number[];
  readonly parents: Int32Array;
  readonly hips: number;
  /** Left, then right. */
  readonly sides: Leg[];
  /** Against an average adult's. */
  readonly size: number;
  /** By joint: four floats, and three. Scales are taken to be 1. */
  readonly rotations: Float64Array;
  readonly places: Float64Array;
  readonly #model: Model;
  readonly #clips: Clip[] = [];
  readonly #pose: Pose;
  readonly #blend: PoseBlend;
  readonly #point = new Float64Array(3);

  constructor(model: Model, rig: Rig) {
    const { parents, restPose } = model.skeleton;
    const kept = new Set<number>();
    for (const { joints } of rig.sides)
      for (let at = joints.toes ?? joints.foot; at >= 0; at = parents[at]) kept.add(at);
    this.#model = model;
    this.joints = [...kept].sort((a, b) => a - b);
    this.parents = Int32Array.from(this.joints, (joint) => this.joints.indexOf(parents[joint]));
    this.hips = this.joints.indexOf(rig.humanoid.hips);
    this.size = rig.leg / STANDARD_LEG;
    this.rotations = new Float64Array(4 * kept.size);
    this.places = new Float64Array(3 * kept.size);
    this.#pose = this.#cut(restPose);
    this.#blend = new PoseBlend({ parents: this.parents, restPose: this.#pose.slice() } as Skeleton, "local");
    this.#hang();
    this.sides = rig.sides.map((side) => this.#measure(side));
  }

  poseClip(clip: number, time: number): void {
    this.#sample(clip, time);
    this.#settle();
  }

  poseAgent(state: CrowdFrame, agent: number): void {
    const { clips, times, weights } = state;
    const depth = stackDepthOf(state);
    let playing = 0;
    for (let at = agent * depth; at < (agent + 1) * depth; at++) if (weights[at] > 0) playing++;
    for (let at = agent * depth; at < (agent + 1) * depth; at++) {
      if (weights[at] <= 0) continue;
      this.#sample(clips[at], times[at]);
      if (playing > 1) this.#blend.add(this.#pose, weights[at]);
    }
    if (playing !== 1) this.#blend.finish(this.#pose);
    this.#settle();
  }

  #sample(index: number, time: number): void {
    const whole = this.#model.clips[index];
    this.#clips[index] ??= {
      name: whole.name,
      duration: whole.duration,
      times: whole.times,
      poses: this.#cut(whole.poses),
    };
    samplePose(this.#clips[index], loopTime(whole, time), this.#pose);
  }

  #cut(poses: Float32Array): Float32Array {
    const size = this.#model.skeleton.restPose.length;
    const cut = new Float32Array((poses.length / size) * this.joints.length * TRANSFORM);
    for (let key = 0, to = 0; key < poses.length; key += size) {
      for (const joint of this.joints)
        for (let i = 0; i < TRANSFORM; i++) cut[to++] = poses[key + joint * TRANSFORM + i];
    }
    return cut;
  }

  /** Forward kinematics. */
  #hang(): void {
    const { rotations, places, parents } = this;
    for (let joint = 0; joint < parents.length; joint++) {
      const parent = parents[joint];
      const above = parent < 0 ? NO_TURN : rotations;
      const aboveAt = Math.max(0, 4 * parent);
      for (let i = 0; i < local.length; i++) local[i] = this.#pose[joint * TRANSFORM + i];
      compose(above, aboveAt, local, ROTATION, rotations, 4 * joint);
      turned(above, aboveAt, local, 0, places, 3 * joint);
      for (let axis = 0; parent >= 0 && axis < 3; axis++) places[3 * joint + axis] += places[3 * parent + axis];
    }
  }

  #settle(): void {
    this.#hang();
    const { rotations, places } = this;
    const point = this.#point;
    for (const leg of this.sides) {
      // The sideways axis gives the yaw even when the toes point straight down.
      turned(rotations, 4 * leg.foot, leg.sideways, 0, point, 0);
      const level = Math.sqrt(point[0] * point[0] + point[2] * point[2]) || 1;
      const sine = -point[2] / level;
      const cosine = point[0] / level;
      leg.yaw = Math.atan2(sine, cosine);
      leg.lift = Number.POSITIVE_INFINITY;
      for (const { joint, point: own, ahead } of leg.sole) {
        turned(rotations, 4 * joint, own, 0, point, 0);
        const height = places[3 * joint + 1] + point[1];
        if (height >= leg.lift) continue;
        leg.lift = height;
        leg.x = places[3 * joint] + point[0] - ahead * sine;
        leg.z = places[3 * joint + 2] + point[2] - ahead * cosine;
      }
    }
  }

  /** In the rest pose. */
  #measure(side: RigSide): Leg {
    const { joints } = side;
    const [upper, lower, foot, toes] = [joints.upperLeg, joints.lowerLeg, joints.foot, joints.toes ?? joints.foot].map(
      (joint) => this.joints.indexOf(joint),
    );
    const within = (joint: number, vector: number[]) => {
      const out = new Float64Array(3);
      turned(this.rotations, 4 * joint, Float64Array.from(vector), 0, out, 0, -1);
      return out;
    };
    const ankle = vec3At(this.places, 3 * foot);
    const profile = soleOf(this.#model, side, ankle);
    const sole = profile.map(({ y, z, isOnToes, ahead }) => {
      const joint = isOnToes ? toes : foot;
      return { joint, point: within(joint, subtract([ankle[0], y, z], vec3At(this.places, 3 * joint))), ahead };
    });
    const soleLength = profile[profile.length - 1].z - profile[0].z || USUAL_SOLE * this.size;
    return { upper, lower, foot, soleLength, sole, sideways: within(foot, LEFT), x: 0, z: 0, lift: 0, yaw: 0 };
  }
}
