import { type Clip, jointMatrices, type Model, vertexCount } from "@crowdfarm/character";
import { AFFINE, mixTransforms, TRANSFORM, transformPoint, vec3At } from "@crowdfarm/geometry";
import { vec3 } from "gl-matrix";
import { clipOfPoses, poseOfKey } from "./poses.ts";

/** How far a blend shape's weight may stray. */
const WEIGHT_TOLERANCE = 0.01;
const LONG_SPAN = 256;

/** Drops keys from clips of one model. */
export class KeyReducer {
  readonly #model: Model;
  /** For each joint, how far from it is the furthest vertex that it moves; -1 if it moves none. */
  readonly #reaches: Float64Array;

  constructor(model: Model) {
    const { parents, inverseBinds } = model.skeleton;
    this.#model = model;
    this.#reaches = new Float64Array(parents.length).fill(-1);
    for (const mesh of model.lods[0]) {
      for (let slot = 0; slot < vertexCount(mesh) * mesh.influences; slot++) {
        if (mesh.weights[slot] === 0) continue;
        const joint = mesh.joints[slot];
        const vertex = vec3At(mesh.positions, 3 * Math.floor(slot / mesh.influences));
        const reach = vec3.length(transformPoint(inverseBinds, joint * AFFINE, vertex));
        this.#reaches[joint] = Math.max(this.#reaches[joint], reach);
      }
    }
  }

  /** Ramer-Douglas-Peucker over whole poses. At the time of any key, no vertex moves by more than `tolerance` metres. */
  reduce(clip: Clip, tolerance: number): Clip {
    const { skeleton } = this.#model;
    const { times, poses } = clip;
    const pose = skeleton.restPose.slice();
    const straight = new Float32Array(skeleton.inverseBinds.length);
    const exact = Array.from(times, (_, key) => {
      const matrices = new Float32Array(straight.length);
      jointMatrices(skeleton, poseOfKey(clip, key), matrices);
      return matrices;
    });
    const excessAt = (key: number, from: number, to: number) => {
      const t = (times[key] - times[from]) / (times[to] - times[from]) || 0;
      mixTransforms(poses, from * pose.length, poses, to * pose.length, t, pose);
      jointMatrices(skeleton, pose, straight);
      let excess = this.#furthestMove(exact[key], straight) / tolerance;
      for (let at = skeleton.parents.length * TRANSFORM; at < pose.length; at++) {
        excess = Math.max(excess, Math.abs(pose[at] - poses[key * pose.length + at]) / WEIGHT_TOLERANCE);
      }
      return excess;
    };

    const kept = new Set([0, times.length - 1]);
    const spans = [[0, times.length - 1]];
    for (const [from, to] of spans) {
      let worst = { key: -1, excess: 1 };
      for (let key = from + 1; key < to; key++) {
        const excess = excessAt(key, from, to);
        if (excess > worst.excess) worst = { key, excess };
      }
      if (worst.key < 0) continue;
      // A long span is halved instead, or a long take that repeats itself would cost the square of its length.
      const split = to - from > LONG_SPAN ? (from + to) >> 1 : worst.key;
      kept.add(split);
      spans.push([from, split], [split, to]);
    }
    const keys = [...kept].sort((a, b) => a - b);
    return {
      ...clip,
      ...clipOfPoses(
        clip.name,
        keys.map((key) => times[key]),
        keys.map((key) => poseOfKey(clip, key)),
      ),
    };
  }

  /** A bound: two rotations differ by at most their Frobenius distance over the root of 2, for each unit of reach. */
  #furthestMove(a: Float32Array, b: Float32Array): number {
    let furthest = 0;
    for (let joint = 0; joint < this.#reaches.length; joint++) {
      if (this.#reaches[joint] < 0) continue;
      let turned = 0;
      let moved = 0;
      for (let i = 0, at = joint * AFFINE; i < AFFINE; i++, at++) {
        if (i < 9) turned += (a[at] - b[at]) ** 2;
        else moved += (a[at] - b[at]) ** 2;
      }
      furthest = Math.max(furthest, Math.sqrt(moved) + this.#reaches[joint] * Math.sqrt(turned / 2));
    }
    return furthest;
  }
}
