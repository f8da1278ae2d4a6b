import { jointMatrices, loopTime, type Pose } from "@crowdfarm/character";
import { type CrowdFrame, OFFSET, stackDepthOf } from "@crowdfarm/crowd";
import {
  AFFINE,
  addScaled,
  dot,
  magnitude,
  multiplyQuatsAt,
  normalize,
  ROTATION,
  subtract,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";
import type { CastMember } from "../solver.ts";
import { descend, swing } from "./ccd.ts";
import { type Chain, placeOf } from "./chains.ts";
import { findTouches, type Touches } from "./touches.ts";

/** With this share of a pose, gaits say when its tips are down. */
const LEAST_GAIT = 0.12;
/** Of the height that they lift a tip to. In a blend with standing, it would otherwise skim the ground. */
const LEAST_LIFT = 0.5;
/** In chain lengths: how near its goal a tip is put, and the thinnest sole that is laid flat. A thinner one is a point. */
const TOLERANCE = 3e-4;
const LEAST_SOLE = 0.01;
/** Of its full stretch. CCD converges slowly on a straight chain. */
const MOST_STRETCH = 0.98;
const UP = [0, 1, 0];

/** The chains of one character, for one agent at a time. Places are in the model's space. */
export class Limbs {
  readonly chains: Chain[];
  /** Write the agent's pose here, and then call `place`. */
  readonly pose: Pose;
  readonly #member: CastMember;
  readonly #matrices: Float64Array;
  readonly #touches: Touches[][] = [];
  readonly #points: Float64Array;
  readonly #turns: Float64Array;
  readonly #offset = new Float64Array(OFFSET);

  constructor(member: CastMember, chains: Chain[]) {
    const { skeleton } = member.model;
    const most = Math.max(0, ...chains.map(({ pivots }) => pivots.length)) + 1;
    this.chains = chains;
    this.pose = skeleton.restPose.slice();
    this.#member = member;
    this.#matrices = new Float64Array(AFFINE * skeleton.joints.length);
    this.#points = new Float64Array(3 * most);
    this.#turns = new Float64Array(4 * most);
  }

  /** What an agent's clips say of a tip, without posing it. Its place is only the mean of theirs. */
  read(state: CrowdFrame, agent: number, chain: number) {
    const { clips, times, weights } = state;
    const depth = stackDepthOf(state);
    let place: Vec3 = [0, 0, 0];
    let [total, sole, down, gaits, gaitsDown, gaitsLift] = [0, 0, 0, 0, 0, 0];
    for (let at = agent * depth; at < (agent + 1) * depth; at++) {
      const weight = weights[at];
      if (weight <= 0) continue;
      const clip = this.#member.model.clips[clips[at]];
      const own = this.#touchesOf(clips[at])[chain];
      const count = own.places.length;
      const sample = Math.round((count * loopTime(clip, times[at])) / (clip.duration || 1)) % count;
      const isGait = this.#gaitOf(clips[at]) !== undefined;
      total += weight;
      place = addScaled(place, own.places[sample], weight);
      sole += weight * own.sole;
      down += own.isDown[sample] ? weight : 0;
      gaits += isGait ? weight : 0;
      gaitsDown += isGait && own.isDown[sample] ? weight : 0;
      gaitsLift += isGait ? weight * (own.places[sample][1] - own.sole) : 0;
    }
    const leastLift = gaits > LEAST_GAIT * total ? (LEAST_LIFT * gaitsLift) / gaits : 0;
    const isDown = down > total / 2 && (gaits <= LEAST_GAIT * total || gaitsDown > gaits / 2);
    return { place: addScaled([0, 0, 0], place, 1 / (total || 1)), sole: sole / (total || 1), isDown, leastLift };
  }

  place(): void {
    jointMatrices(this.#member.model.skeleton, this.pose, this.#matrices);
  }

  /** A chain's ends, and how far apart its pivots could put them. */
  ends({ pivots, tip }: Chain): { root: Vec3; tip: Vec3; span: number } {
    const places = [...pivots, tip].map((joint) => placeOf(this.#matrices, joint));
    const apart = (from: number, to: number) => magnitude(subtract(places[to], places[from]));
    const whole = pivots.reduce((sum, _, i) => sum + apart(i, i + 1), 0);
    const span = Math.max(MOST_STRETCH * whole, (1 + TOLERANCE) * apart(0, pivots.length));
    return { root: places[0], tip: places[pivots.length], span };
  }

  /** Gives the offsets that shift a tip, and that turn a sole from up by `lean`. A tip that is there already needs none. */
  bend(chain: Chain, shift: Vec3, lean: Vec3, sole: number, add: (joint: number, offset: Float64Array) => void): void {
    const { pivots, tip, length } = chain;
    const hasSole = sole > LEAST_SOLE * length;
    const tolerance = TOLERANCE * length;
    if (dot(shift, shift) < (3 * tolerance) ** 2 && !(hasSole && dot(lean, lean) > 1e-4)) return;
    const joints = [...pivots, tip];
    const turns = this.#turns;
    for (const [i, joint] of joints.entries()) this.#points.set(placeOf(this.#matrices, joint), 3 * i);
    descend(this.#points, pivots.length, addScaled(placeOf(this.#matrices, tip), shift, 1), tolerance, turns);
    swing(UP, lean[0], 1 + lean[1], lean[2], 1, turns.subarray(4 * pivots.length));
    for (const [i, joint] of (hasSole ? joints : pivots).entries()) {
      const offset = this.#offset;
      offset.set(turns.subarray(4 * i, 4 * i + 4), ROTATION);
      if (i > 0) multiplyQuatsAt(turns, 4 * i - 4, turns, 4 * i, offset, ROTATION, -1);
      this.#intoParent(joint, offset);
      add(joint, offset);
    }
  }

  /** Takes a rotation's axis from the model's space to that of a joint's parent. */
  #intoParent(joint: number, offset: Float64Array): void {
    const parent = this.#member.model.skeleton.parents[joint];
    const axis = vec3At(offset, ROTATION);
    for (let i = 0; parent >= 0 && i < 3; i++)
      offset[ROTATION + i] = dot(axis, normalize(vec3At(this.#matrices, AFFINE * parent + 3 * i)));
  }

  #gaitOf(index: number) {
    const { clips, named, model } = this.#member;
    const isIt = (own: { index: number }) => own.index === index;
    return (clips.find(isIt) ?? [...named.values()].find(isIt) ?? model.clips[index]).gait;
  }

  #touchesOf(index: number): Touches[] {
    const { skeleton, clips } = this.#member.model;
    this.#touches[index] ??= findTouches(skeleton, this.chains, clips[index], this.#gaitOf(index)?.speed ?? 0);
    return this.#touches[index];
  }
}
