import type { Model } from "@crowdfarm/character";
import { jointBounds } from "../joint-boxes.ts";
import { type OptimiserKernel, VECTOR } from "./optimiser-kernel.ts";
import type { Rig } from "./rig.ts";

/** The joint boxes of some models that share a skeleton, in the kernel. */
export class PosedBoxes {
  readonly at: number;
  /** That one pose's boxes take, with the weights of its blend shapes. */
  readonly bytes: number;
  /** Room for one pose's, when only their bounds are wanted. */
  readonly spareAt: number;
  readonly #kernel: OptimiserKernel;

  constructor(kernel: OptimiserKernel, models: Model[]) {
    const { joints, shapes = [] } = models[0].skeleton;
    const boxes = jointBounds(models);
    const fours = Math.ceil(boxes.length / 4);
    const owners = kernel.make(Uint32Array, 4 * fours);
    const extents = kernel.make(Float32Array, 24 * fours);
    for (let box = 0; box < owners.length; box++) {
      const { joint, bounds } = boxes[Math.min(box, boxes.length - 1)];
      const lane = 24 * (box >> 2) + (box & 3);
      owners[box] = joint;
      for (let axis = 0; axis < 3; axis++) {
        extents[lane + 4 * axis] = (bounds[3 + axis] - bounds[axis]) / 2;
        extents[lane + 12 + 4 * axis] = (bounds[3 + axis] + bounds[axis]) / 2;
      }
    }
    this.#kernel = kernel;
    this.at = kernel.record(fours, joints.length, shapes.length, owners.byteOffset, extents.byteOffset);
    this.bytes = VECTOR * (12 * fours + Math.ceil(shapes.length / 4));
    this.spareAt = kernel.reserve(this.bytes);
  }

  /** Writes the boxes and their bounds, in the model's space. */
  pose(rig: Rig, poseAt: number, outAt: number, boundsAt: number): void {
    this.#kernel.run.poseBoxes(this.at, poseAt, rig.jointMatrices(poseAt), outAt, boundsAt);
  }
}
