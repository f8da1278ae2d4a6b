import type { Model, Pose } from "@crowdfarm/character";
import { type Mixer, type Modifiers, PlainMixer } from "@crowdfarm/crowd";
import { type Floats, identityAffine, TRANSFORM } from "@crowdfarm/geometry";
import { MATRIX, type OptimiserKernel, VECTOR, writeMatrix } from "./optimiser-kernel.ts";

const IDENTITY = identityAffine();
const ORIGIN = [0, 0, 0];

/** Matrices from the bind pose, followed by the weights of the blend shapes. */
export interface Skinning {
  at: number;
  joints: number;
}

/** A character's skeleton and clips in the kernel, where a pose is stored in fours of transforms. */
export class Rig implements Mixer {
  readonly fours: number;
  readonly poseBytes: number;
  readonly #kernel: OptimiserKernel;
  readonly #model: Model;
  readonly #at: number;
  /** Each clip's address, once it has played. */
  readonly #clipsAt: Uint32Array;
  readonly #restAt: number;
  readonly #playedAt: number;
  /** The pose as the character package lays it out, and room to pack it again. */
  readonly #opened: Pose;
  readonly #openedAt: number;
  readonly #closedAt: number;
  #isOpen = false;
  /** Blends in object space are few, and left to plain code. */
  readonly #objectMixer: Mixer | undefined;
  #plain: Mixer | undefined;
  #clips = 0;
  #played = 0;
  #total = 0;
  /** Of those that have played: the clip, its time and its share. */
  readonly #stack: number[] = [];

  readonly #joints: number;
  readonly #parentsAt: number;
  readonly #inverseBindsAt: number;
  /** What a root hangs from, and then each joint's matrix. */
  readonly #matrices: Float32Array;
  readonly #matricesAt: number;
  readonly #skinning: Skinning;

  constructor(kernel: OptimiserKernel, model: Model, space: Modifiers["blend"]) {
    const { restPose, parents, inverseBinds, shapes = [] } = model.skeleton;
    this.#kernel = kernel;
    this.#model = model;
    this.fours = Math.ceil(restPose.length / TRANSFORM / 4);
    this.poseBytes = VECTOR * TRANSFORM * this.fours;
    // The spare transforms turn nothing, since a rotation of no length is slow to mix.
    const opened = kernel.make(Float32Array, this.poseBytes / 4);
    for (let w = 6; w < opened.length; w += TRANSFORM) opened[w] = 1;
    this.#opened = opened.subarray(0, restPose.length);
    this.#opened.set(restPose);
    this.#openedAt = opened.byteOffset;
    [this.#restAt, this.#playedAt, this.#closedAt] = [0, 1, 2].map(() => kernel.reserve(this.poseBytes));
    for (const at of [this.#restAt, this.#playedAt]) kernel.run.packPose(this.#openedAt, this.fours, at);
    this.#at = kernel.record(this.fours, this.#restAt, kernel.reserve(2 * this.fours), this.#playedAt);
    this.#clipsAt = new Uint32Array(model.clips.length);
    this.#objectMixer = space === "object" ? new PlainMixer(model, space) : undefined;

    this.#joints = parents.length;
    this.#matrices = kernel.make(Float32Array, 16 * (1 + parents.length));
    this.#matricesAt = this.#matrices.byteOffset + MATRIX;
    writeMatrix(IDENTITY, 0, ORIGIN, this.#matrices, 0);
    this.#parentsAt = kernel.record(...[...parents].map((parent) => this.#matricesAt + MATRIX * parent));
    this.#inverseBindsAt = kernel.copy(inverseBinds).byteOffset;
    this.#skinning = { at: kernel.reserve(MATRIX * parents.length + 4 * shapes.length), joints: parents.length };
  }

  start(clips: number, total: number): void {
    this.#clips = clips;
    this.#total = total;
    this.#played = 0;
    this.#isOpen = false;
    this.#plain = clips > 1 ? this.#objectMixer : undefined;
    this.#plain?.start(clips, total);
  }

  play(clip: number, time: number, weight: number): void {
    if (this.#plain) {
      this.#plain.play(clip, time, weight);
      return;
    }
    const stack = this.#stack;
    const at = 3 * this.#played++;
    stack[at] = clip;
    stack[at + 1] = time;
    stack[at + 2] = weight / this.#total;
    this.#clipsAt[clip] ||= this.#pack(clip);
    if (this.#played < this.#clips) return;
    for (let i = 0; i <= at; i += 3) {
      this.#kernel.run.playClip(this.#at, this.#clipsAt[stack[i]], stack[i + 1], stack[i + 2], i === 0, i === at);
    }
  }

  open(): Pose {
    if (this.#isOpen) return this.#opened;
    if (this.#plain) this.#opened.set(this.#plain.open());
    else this.#kernel.run.unpackPose(this.#clips > 0 ? this.#playedAt : this.#restAt, this.fours, this.#openedAt);
    this.#isOpen = true;
    return this.#opened;
  }

  /** The address of the pose, with any changes that were made to it while it was open. */
  close(): number {
    if (!this.#isOpen && !this.#plain) return this.#clips > 0 ? this.#playedAt : this.#restAt;
    this.open();
    this.#kernel.run.packPose(this.#openedAt, this.fours, this.#closedAt);
    return this.#closedAt;
  }

  #pack(clip: number): number {
    const kernel = this.#kernel;
    const { times, poses } = this.#model.clips[clip];
    const keysAt = kernel.reserve(times.length * (this.poseBytes + VECTOR * this.fours));
    const at = kernel.record(times.length, kernel.copy(times).byteOffset, keysAt, kernel.reserve(this.fours));
    const { length } = this.#opened;
    for (let key = 0; key < times.length; key++) {
      this.#opened.set(poses.subarray(key * length, (key + 1) * length));
      kernel.run.packKey(this.#at, at, key, this.#openedAt);
    }
    return at;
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
