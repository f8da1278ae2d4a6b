// The kernel's poses, boxes and skinning, against the plain ones that the scene is written with.
import { jointMatrices, skinningMatrices, skinPositions, weightAt } from "@crowdfarm/character";
import { AFFINE, makeTransform, matrixOf, quatFromEuler, TRANSFORM } from "@crowdfarm/geometry";
import { expect, it } from "vitest";
import { JointBoxes } from "../joint-boxes.ts";
import { human, sequence, wanderers } from "../testing/crowds.ts";
import { BOUNDS, OptimiserKernel } from "./optimiser-kernel.ts";
import { Poser } from "./poser.ts";

const random = sequence("keys");
const between = (low, high) => [0, 1, 2].map(() => low + (high - low) * random());

/** Its keys turn every joint by up to some degrees about each axis, and move and scale it. */
function acrobat(degrees) {
  const clips = [0, 1, 2].map((clip) => {
    const transforms = Array.from({ length: (3 * human.skeleton.restPose.length) / TRANSFORM }, () =>
      makeTransform(between(-0.2, 0.2), quatFromEuler(between(-degrees, degrees)), between(0.9, 1.1)),
    );
    const poses = Float32Array.from(transforms.flat());
    return { name: `${clip}`, duration: 1, times: Float32Array.of(0, 0.1, 1), poses };
  });
  return { ...human, clips };
}

const grin = (blend) => ({
  blend,
  timeShift: ({ agent }) => agent / 7,
  apply({ frame }, pose) {
    pose[weightAt(human.skeleton, 0)] = frame / 4;
    pose[weightAt(human.skeleton, 3)] = 0.5;
  },
});

const furthest = (a, b) => Array.from(b).reduce((most, value, i) => Math.max(most, Math.abs(value - a[i])), 0);
/** Three floats of each four. */
const packed = (floats) => Array.from(floats).filter((_, i) => i % 4 < 3);

it.each([
  ["one clip", { depth: 1, clips: human.clips.length }],
  ["blends, expressions and time shifts", { depth: 3, clips: human.clips.length, modifiers: grin("local") }],
  ["blends in object space", { depth: 2, clips: human.clips.length, modifiers: grin("object") }],
  ["fast turns and scales", { depth: 2, clips: 3, model: acrobat(25) }],
  ["turns of any size", { depth: 2, clips: 3, model: acrobat(360) }],
])("poses, bounds and skins as plain code does: %s", (_, options) => {
  const crowd = wanderers({ count: 24, side: 1, ...options });
  const [{ skeleton, lods }] = crowd.models;
  const kernel = new OptimiserKernel();
  const poser = new Poser(kernel, crowd);
  const boxes = new JointBoxes(crowd.models);
  const [bounds, points] = [kernel.make(Float32Array, BOUNDS / 4), kernel.make(Float32Array, 40_000)];
  const placement = matrixOf(makeTransform([1, 2, 3], quatFromEuler([10, 20, 30]), [2, 2, 2]));
  const [pose, matrices] = [skeleton.restPose.slice(), new Float64Array(AFFINE * skeleton.joints.length)];

  for (const [frame, offset] of [
    [1, 0],
    [1, -0.25],
    [1, 0.4],
    [2, 0.25],
    [1, -0.5],
  ]) {
    for (let agent = 0; agent < crowd.count; agent++) {
      const [poseAt, rig] = [poser.at(crowd, agent, frame, offset), poser.rigOf(crowd, agent)];
      crowd.pose(agent, frame, offset, pose);
      jointMatrices(skeleton, pose, matrices);
      const matricesAt = rig.jointMatrices(poseAt);
      expect(
        furthest(packed(new Float32Array(points.buffer, matricesAt, 16 * skeleton.joints.length)), matrices),
      ).toBeLessThan(5e-5);

      poser.bound(crowd, agent, poseAt, bounds.byteOffset);
      boxes.pose(pose);
      expect(furthest(packed(bounds), boxes.bounds)).toBeLessThan(5e-5);

      const skinning = rig.skinning(poseAt, placement);
      for (const mesh of lods[agent % lods.length]) {
        const { at, vertices } = kernel.mesh(mesh);
        kernel.run.skinMesh(at, skinning.at, skinning.joints, false, points.byteOffset);
        const plain = skinPositions(mesh, skinningMatrices(skeleton, pose, placement));
        expect(furthest(packed(points.subarray(0, 4 * vertices)), plain)).toBeLessThan(1e-4);
      }
    }
  }
});
