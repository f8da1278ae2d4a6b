import { decomposeAffine } from "@crowdfarm/character";
import { LIMITS, theLimit } from "@crowdfarm/common";
import { identityAffine, makeTransform, matrixOf, ROTATION, SCALE, TRANSFORM } from "@crowdfarm/geometry";
import { type Animation, type Bind, type Channel, type SceneNode, SHAPE } from "../scene.ts";
import { keyedRange, type Track } from "../track.ts";
import { COST } from "./file/budget.ts";
import type { Prim } from "./prim.ts";
import type { Stage } from "./stage.ts";
import { checked } from "./xform.ts";

/** A transform's parts. */
export const PARTS = [
  { offset: 0, width: 3 },
  { offset: ROTATION, width: 4 },
  { offset: SCALE, width: 3 },
];

/** The transform of one of a prim's matrices. */
export function transformOf(prim: Prim, matrix: Float64Array): number[] {
  const transform = makeTransform();
  decomposeAffine(checked(prim, matrix), 0, transform, 0);
  const size = Math.hypot(...matrix.subarray(0, 9));
  if (matrixOf(transform).some((value, at) => Math.abs(value - matrix[at]) > 1e-3 * size))
    prim.warn("Shear is not read in a joint, or in or above a transform that moves.");
  return transform;
}

/**
 * The nodes and blend shapes of a stage, and what moves them. Only joints and what moves become nodes. Still transforms
 * stay in the matrices of binds, where they keep their shear.
 */
export class Rig {
  readonly nodes: SceneNode[] = [];
  readonly shapes: string[] = [];
  /** What the stage plays. */
  readonly channels: Channel[] = [];
  readonly #stage: Stage;
  readonly #shapeNumbers = new Map<string, number>();

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  add(prim: Prim, node: SceneNode): number {
    if (this.nodes.length >= LIMITS.joints)
      throw prim.fault(`takes the file over ${theLimit("joints", "joints and moving nodes")}. Split it.`);
    return this.nodes.push(node) - 1;
  }

  /** A node that stands where a bind does. */
  nodeAt(prim: Prim, { node, matrix }: Bind): number {
    const identity = identityAffine();
    if (matrix.every((value, at) => value === identity[at])) return node;
    return this.add(prim, {
      name: `${prim.name}_space`,
      parent: node,
      transform: transformOf(prim, matrix),
      isJoint: false,
    });
  }

  /** The space of a new node below `parent`, which has a transform for each time code. */
  moving(prim: Prim, parent: number, times: number[], transforms: number[][]): Bind {
    this.#stage.budget.spend(COST.character * TRANSFORM * times.length);
    const node = this.add(prim, { name: prim.name, parent, transform: transforms[0], isJoint: false });
    for (const { offset, width } of PARTS) {
      const values = transforms.flatMap((transform) => transform.slice(offset, offset + width));
      this.channels.push({ node, offset, track: this.track(times, values, width) });
    }
    return { node, matrix: identityAffine() };
  }

  /** The space of a new node below `parent`, which shrinks to nothing while it is off. */
  switching(prim: Prim, parent: number, times: number[], isOn: boolean[]): Bind {
    const node = this.add(prim, { name: `${prim.name}_shown`, parent, transform: makeTransform(), isJoint: false });
    const scales = isOn.flatMap((on) => (on ? [1, 1, 1] : [0, 0, 0]));
    this.channels.push({ node, offset: SCALE, track: this.track(times, scales, 3, "STEP") });
    return { node, matrix: identityAffine() };
  }

  /** The number of the shape that has a key. A new one gets the name, and any track for its weight. */
  shape(key: string, name: string, weights?: () => Track): number {
    const known = this.#shapeNumbers.get(key);
    if (known !== undefined) return known;
    const shape = this.shapes.push(name) - 1;
    this.#shapeNumbers.set(key, shape);
    if (weights) this.channels.push({ node: SHAPE, offset: shape, track: weights() });
    return shape;
  }

  /** `times` are time codes. With none, the value is constant, and `animationOf` gives it its time. */
  track(
    times: number[],
    values: ArrayLike<number>,
    width: number,
    interpolation: Track["interpolation"] = "LINEAR",
  ): Track {
    this.#stage.budget.spend(COST.property + 4 * (times.length + values.length));
    const seconds = Float32Array.from(times, (time) => this.#stage.seconds(time));
    return { times: seconds, values: new Float32Array(values), width, interpolation };
  }
}

export function animationOf(name: string, channels: Channel[]): Animation {
  const isKeyed = (track: Track) => track.times.length > 0;
  const [start, end] = keyedRange(channels.map(({ track }) => track).filter(isKeyed)) ?? [0, 0];
  const timed = channels.map((channel) =>
    isKeyed(channel.track) ? channel : { ...channel, track: { ...channel.track, times: Float32Array.of(start) } },
  );
  return { name, start, end, channels: timed };
}
