import { type Clip, type Model, type Pose, PoseBlend, shareBetween } from "@crowdfarm/character";
import type { Mixer, Modifiers } from "@crowdfarm/crowd";
import { type Floats, identityAffine, lastAtOrBefore, TRANSFORM } from "@crowdfarm/geometry";
import { MATRIX, type OptimiserKernel, writeMatrix } from "./optimiser-kernel.ts";

const IDENTITY = identityAffine();
const ORIGIN = [0, 0, 0];

/** Matrices from the bind pose, followed by the weights of the blend shapes. */
export interface Skinning {
  at: number;
  joints: number;
}

const wholeFours = (count: number) => 4 * Math.ceil(count / 4);

/** A character's skeleton and clips in the kernel. The only pose that it mixes into is its own `pose`. */
export class Rig implements Mixer {
  readonly pose: Pose;
  readonly poseAt: number;
  readonly transforms: number;
  /** Of a pose here, which has room for whole fours of transforms. */
  readonly poseBytes: number;
  readonly #kernel: OptimiserKernel;
  readonly #model: Model;
  /** Where each clip's keys are, once it has played. */
  readonly #clipsAt: Uint32Array;
  readonly #objectBlend: PoseBlend | undefined;
  readonly #restAt: number;
  readonly #zerosAt: number;
  readonly #sumAt: number;
  #total = 0;
  readonly #joints: number;
  readonly #parentsAt: number;
  readonly #inverseBindsAt: number;
  /** What a root hangs from, and then each joint's matrix. */
  readonly #matrices: Float32Array;
  readonly #matricesAt: number;
  readonly #skinning: Skinning;

  constructor(kernel: OptimiserKernel, model: Model, space: Modifiers["blend"] = "local") {
    const { restPose, parents, inverseBinds, shapes = [] } = model.skeleton;
    this.#kernel = kernel;
    this.#model = model;
    this.transforms = restPose.length / TRANSFORM;
    this.poseBytes = 4 * TRANSFORM * wholeFours(this.transforms);
    this.pose = this.#padded(restPose);
    this.poseAt = this.pose.byteOffset;
    this.#clipsAt = new Uint32Array(model.clips.length);
    this.#objectBlend = space === "object" ? new PoseBlend(model.skeleton, space) : undefined;
    this.#restAt = this.#padded(restPose).byteOffset;
    this.#zerosAt = kernel.reserve(this.poseBytes);
    this.#sumAt = kernel.reserve(this.poseBytes);

    this.#joints = parents.length;
    const paddedParents = kernel.make(Int32Array, wholeFours(parents.length)).fill(-1);
    paddedParents.set(parents);
    this.#parentsAt = paddedParents.byteOffset;
    this.#inverseBindsAt = kernel.copy(inverseBinds).byteOffset;
    this.#matrices = kernel.make(Float32Array, 16 * (1 + paddedParents.length));
    this.#matricesAt = this.#matrices.byteOffset + MATRIX;
    writeMatrix(IDENTITY, 0, ORIGIN, this.#matrices, 0);
    this.#skinning = { at: kernel.reserve(MATRIX * parents.length + 4 * shapes.length), joints: parents.length };
  }

  /** The spare transforms are at rest, since a rotation of no length is slow to mix. */
  #padded(poses: Float32Array): Float32Array {
    const copy = this.#kernel.make(Float32Array, poses.length + 3 * TRANSFORM);
    copy.set(poses);
    for (let at = poses.length + 6; at < copy.length; at += TRANSFORM) copy[at] = 1;
    return copy.subarray(0, poses.length);
  }

  #copyClip({ poses }: Clip): number {
    const at = this.#padded(poses).byteOffset;
    this.#kernel.run.normalizeRotations(at, poses.length / TRANSFORM);
    return at;
  }

  sample(index: number, time: number): void {
    const clip = this.#model.clips[index];
    this.#clipsAt[index] ||= this.#copyClip(clip);
    const { times } = clip;
    const key = lastAtOrBefore(times, time);
    const next = Math.min(key + 1, times.length - 1);
    const at = this.#clipsAt[index];
    const bytes = 4 * TRANSFORM * this.transforms;
    const share = shareBetween(times, key, next, time);
    this.#kernel.run.mixPoses(at + key * bytes, at + next * bytes, share, this.poseAt, this.transforms);
  }

  add(pose: Pose, weight: number): void {
    if (this.#objectBlend) {
      this.#objectBlend.add(pose, weight);
      return;
    }
    const before = this.#total === 0 ? this.#zerosAt : this.#sumAt;
    this.#kernel.run.addPose(this.poseAt, this.#restAt, weight, before, this.#sumAt, this.transforms);
    this.#total += weight;
  }

  finish(out: Pose): void {
    if (this.#objectBlend) {
      this.#objectBlend.finish(out);
      return;
    }
    const sumAt = this.#total === 0 ? this.#restAt : this.#sumAt;
    this.#kernel.run.addPose(sumAt, sumAt, 1 / (this.#total || 1), this.#zerosAt, this.poseAt, this.transforms);
    this.#kernel.run.normalizeRotations(this.poseAt, this.transforms);
    this.#total = 0;
  }

  /** Forward kinematics, in the model's space. The result is good until the next call. */
  jointMatrices(poseAt: number): number {
    this.#kernel.run.jointMatrices(poseAt, this.#parentsAt, this.#joints, this.#matricesAt);
    return this.#matricesAt;
  }

  /** In the model's space, or through a `placement` whose translation counts from `origin`. Good until the next call. */
  skinning(poseAt: number, placement?: Floats, origin: Floats = ORIGIN): Skinning {
    if (placement) writeMatrix(placement, 0, origin, this.#matrices, 0);
    const matricesAt = this.jointMatrices(poseAt);
    if (placement) writeMatrix(IDENTITY, 0, ORIGIN, this.#matrices, 0);
    const shapes = this.#model.skeleton.shapes?.length ?? 0;
    this.#kernel.run.skinningMatrices(
      poseAt,
      matricesAt,
      this.#inverseBindsAt,
      this.#joints,
      shapes,
      this.#skinning.at,
    );
    return this.#skinning;
  }
}
