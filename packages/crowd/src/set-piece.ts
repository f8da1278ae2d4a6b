import {
  loopTime,
  type Mesh,
  type Model,
  type Pose,
  samplePose,
  skinningMatrices,
  skinPositions,
} from "@crowdfarm/character";
import {
  affineFromTransform,
  type Floats,
  identityAffine,
  keysAround,
  lerpVec3,
  makeTransform,
  matrixOf,
  mixTransforms,
  multiplyAffines,
  quatFromEuler,
  type Vec3,
} from "@crowdfarm/geometry";

export interface Placement {
  /** Ascending, and joined by straight lines. A piece that stays put has one. */
  keys: { frame: number; position: Vec3; rotation: Vec3; scale: Vec3 }[];
  /** For a model with a clip: the frame on which it starts to play, and how many frames a second of it takes. */
  clock?: { startFrame: number; fps: number; loop?: true };
}

export function placementTransform(keys: Placement["keys"], frame: number): number[] {
  const [from, to, t] = keysAround(keys, frame);
  const rotation = quatFromEuler(lerpVec3(from.rotation, to.rotation, t));
  return makeTransform(lerpVec3(from.position, to.position, t), rotation, lerpVec3(from.scale, to.scale, t));
}

/** A model placed in a shot. Like an agent, it moves from frame to frame as USD would move it. */
export class SetPiece {
  readonly model: Model;
  readonly placement: Placement;
  /** Of the element that it belongs to. */
  readonly #root: Floats | undefined;

  constructor(model: Model, placement: Placement, root?: Floats) {
    this.model = model;
    this.placement = placement;
    this.#root = root;
  }

  get isStill(): boolean {
    return this.placement.keys.length === 1 && !this.placement.clock;
  }

  /** An element's piece, at one of the element's root transforms. */
  under(root: Floats): SetPiece {
    return new SetPiece(this.model, this.placement, root);
  }

  pose(frame: number): Pose {
    const { clock } = this.placement;
    const pose = this.model.skeleton.restPose.slice();
    const clip = this.model.clips.at(0);
    if (!clock || !clip) return pose;
    const seconds = (frame - clock.startFrame) / clock.fps;
    samplePose(clip, clock.loop ? loopTime(clip, seconds) : seconds, pose);
    return pose;
  }

  /** From the bind pose to the world, at a moment: `AFFINE` floats a joint. */
  skinning(frame: number, offset: number): Float64Array {
    const neighbour = frame + Math.sign(offset);
    const transform = placementTransform(this.placement.keys, frame);
    const pose = this.pose(frame);
    mixTransforms(transform, 0, placementTransform(this.placement.keys, neighbour), 0, Math.abs(offset), transform);
    mixTransforms(pose, 0, this.pose(neighbour), 0, Math.abs(offset), pose);
    const toWorld = identityAffine();
    affineFromTransform(transform, 0, toWorld, 0);
    if (this.#root) multiplyAffines(matrixOf(this.#root), 0, toWorld, 0, toWorld, 0);
    return skinningMatrices(this.model.skeleton, pose, toWorld);
  }

  /** Its meshes at a moment, with their positions in the world. */
  meshes(frame: number, offset: number): { mesh: Mesh; positions: Float32Array }[] {
    const skinning = this.skinning(frame, offset);
    return this.model.lods[0].map((mesh) => ({ mesh, positions: skinPositions(mesh, skinning) }));
  }
}
