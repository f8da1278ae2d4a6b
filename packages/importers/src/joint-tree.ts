import { type Clip, prependTransform, type Skeleton } from "@crowdfarm/character";
import { LIMITS, quote, theLimit } from "@crowdfarm/common";
import { identityAffine, inverseOf, makeTransform, SCALE, TRANSFORM, vec3At } from "@crowdfarm/geometry";
import { liftBind } from "./binding.ts";
import { fileFault } from "./faults.ts";
import { type Animation, type Bind, type Scene, type SceneNode, SHAPE } from "./scene.ts";
import { linearTimes, sampleTrack, stepTimes } from "./track.ts";

interface Joint {
  name: string;
  parent: number;
  /** The node's own transform, and that of the still nodes between it and the joint above. */
  transform: number[];
  above?: number[];
  inverseBind: Float64Array;
}

/** The nodes of a scene that some binds depend on, as joints. */
export class JointTree {
  readonly skeleton: Skeleton;
  /** The joint of each bind. */
  readonly jointOfBind: number[];
  readonly #file: string;
  readonly #joints: Joint[] = [];
  readonly #jointOfNode = new Map<number, number>();

  /** Nodes that never `move` are folded into the joints below them. */
  constructor({ file, nodes }: Scene, binds: readonly Bind[], moves: (node: number) => boolean) {
    this.#file = file;
    const needed = new Set<number>();
    for (const bind of binds) {
      for (let node = bind.node; node >= 0 && !needed.has(node); node = nodes[node].parent) needed.add(node);
    }
    nodes.forEach((node, index) => {
      if (needed.has(index) && (moves(index) || !scalesEvenly(node))) this.#addNode(nodes, index);
    });

    const bound = new Set<number>();
    this.jointOfBind = binds.map(({ node, matrix }) => {
      const joint = this.#jointOfNode.get(node) ?? -1;
      if (joint >= 0 && !bound.has(joint)) {
        bound.add(joint);
        this.#joints[joint].inverseBind = matrix;
        return joint;
      }
      const name = joint < 0 ? "root" : this.#joints[joint].name;
      return this.#joints.push({ name, parent: joint, transform: makeTransform(), inverseBind: matrix }) - 1;
    });

    const joints = this.#joints;
    if (joints.length > LIMITS.joints) {
      throw fileFault(file, `it is over ${theLimit("joints", "joints and moving nodes")}. Split it.`);
    }
    this.skeleton = {
      joints: joints.map((joint) => joint.name),
      parents: Int32Array.from(joints, (joint) => joint.parent),
      restPose: this.#fold(Float32Array.from(joints.flatMap((joint) => joint.transform))),
      inverseBinds: Float32Array.from(joints.flatMap((joint) => [...joint.inverseBind])),
    };
  }

  /**
   * Samples an animation wherever any channel of a joint needs it, so that straight lines join the poses. `weights` has
   * those of the blend shapes, key by key.
   */
  clipOf({ name, start, end, channels, gait }: Animation, shapeCount: number): Clip & { weights: Float32Array } {
    const shaping = channels.filter(({ node }) => node === SHAPE);
    const driving = channels.flatMap(({ node, offset, track }) => {
      const joint = this.#jointOfNode.get(node);
      return joint === undefined ? [] : [{ track, at: joint * TRANSFORM + offset }];
    });
    const tracks = [...driving, ...shaping].map(({ track }) => track);
    const steps = new Set(tracks.flatMap(stepTimes));
    const keys = [...new Set([start, end, ...tracks.flatMap(linearTimes)])]
      .sort((a, b) => a - b)
      .flatMap((time) => (steps.has(time) ? [true, false] : [false]).map((justBefore) => ({ time, justBefore })));
    if (keys.length * (this.#joints.length + shapeCount / 3) > LIMITS.clipTransforms) {
      const size = `${keys.length} keys for ${this.#joints.length} joints, over ${theLimit("clipTransforms", "in all")}`;
      throw fileFault(this.#file, `animation ${quote(name)} needs ${size}. Shorten or split it.`);
    }

    const rest = this.#joints.flatMap((joint) => joint.transform);
    const poses = new Float32Array(keys.length * rest.length);
    const weights = new Float32Array(keys.length * shapeCount);
    keys.forEach(({ time, justBefore }, key) => {
      for (const { track, offset } of shaping) sampleTrack(track, time, weights, key * shapeCount + offset, justBefore);
      poses.set(rest, key * rest.length);
      for (const { track, at } of driving) sampleTrack(track, time, poses, key * rest.length + at, justBefore);
    });
    const times = Float32Array.from(keys, ({ time }) => time - start);
    return { name, duration: times[times.length - 1], times, poses: this.#fold(poses), weights, ...(gait && { gait }) };
  }

  #addNode(nodes: readonly SceneNode[], index: number): void {
    let above: number[] | undefined;
    let parent = nodes[index].parent;
    for (; parent >= 0 && !this.#jointOfNode.has(parent); parent = nodes[parent].parent) {
      above ??= makeTransform();
      prependTransform(nodes[parent].transform, above, 0);
    }
    const world = liftBind(nodes, { node: index, matrix: identityAffine() }, () => false).matrix;
    this.#jointOfNode.set(index, this.#joints.length);
    this.#joints.push({
      name: nodes[index].name,
      parent: this.#jointOfNode.get(parent) ?? -1,
      transform: nodes[index].transform,
      above,
      inverseBind: inverseOf(world) ?? identityAffine(),
    });
  }

  /** In place: from the nodes' transforms to the joints'. */
  #fold(poses: Float32Array): Float32Array {
    for (let at = 0; at < poses.length; at += TRANSFORM) {
      const { above } = this.#joints[(at / TRANSFORM) % this.#joints.length];
      if (above) prependTransform(above, poses, at);
    }
    return poses;
  }
}

function scalesEvenly({ transform }: SceneNode): boolean {
  const [x, y, z] = vec3At(transform, SCALE);
  return Math.abs(y - x) + Math.abs(z - x) <= 2e-5 * Math.abs(x);
}
