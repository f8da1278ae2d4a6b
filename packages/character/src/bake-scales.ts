import { AFFINE, SCALE, TRANSFORM, type Vec3, vec3At } from "@crowdfarm/geometry";
import type { Model } from "./model.ts";

/** Exporters leave noise of this size in scales that are meant to be 1. */
const SCALE_NOISE = 5e-5;

/**
 * Moves the rest pose's scales into translations and inverse binds, and leaves every skinned point where it was. What
 * remains is animated scale, and uneven scale above other joints, which shears them.
 */
export function bakeScales(model: Model): Model {
  const { parents, restPose } = model.skeleton;
  const hasChildren = new Set(parents);

  /** What leaves each joint's own scale, and what leaves it and all the joints above it together. */
  const own: Vec3[] = [];
  const inherited: number[] = [];
  parents.forEach((parent, joint) => {
    const scale = vec3At(restPose, joint * TRANSFORM + SCALE);
    const even = Math.cbrt(scale[0] * scale[1] * scale[2]) || 1;
    own.push(hasChildren.has(joint) || scale.includes(0) ? [even, even, even] : scale);
    inherited.push(parent < 0 ? 1 : inherited[parent] * own[parent][0]);
  });

  const bake = (poses: Float32Array) => {
    const out = poses.slice();
    for (let at = 0; at < out.length; at += TRANSFORM) {
      const joint = (at / TRANSFORM) % parents.length;
      for (let axis = 0; axis < 3; axis++) {
        const scale = out[at + SCALE + axis] / own[joint][axis];
        out[at + axis] *= inherited[joint];
        out[at + SCALE + axis] = Math.abs(scale - 1) < SCALE_NOISE ? 1 : scale;
      }
    }
    return out;
  };
  const inverseBinds = model.skeleton.inverseBinds.map((value, i) => {
    const joint = Math.floor(i / AFFINE);
    return value * inherited[joint] * own[joint][i % 3];
  });

  return {
    ...model,
    skeleton: { ...model.skeleton, restPose: bake(restPose), inverseBinds },
    clips: model.clips.map((clip) => ({ ...clip, poses: bake(clip.poses) })),
  };
}
