import {
  type Clip,
  jointMatrices,
  type Model,
  type Pose,
  restSize,
  type Skeleton,
  samplePose,
  whichLoop,
} from "@crowdfarm/character";
import { AFFINE } from "@crowdfarm/geometry";
import type { CastClip, CastMember } from "../solver.ts";
import type { Motion } from "./plan.ts";

/** A stretch of a long take, or a whole clip that is short. */
export interface Chunk {
  clip: CastClip;
  /** Seconds. */
  from: number;
  to: number;
  loops: boolean;
  /** Chunks of one state that have the same primary pose have the same number. */
  pose: number;
  weight: number;
}

/** Chunks have the same primary pose when no joint's mean place differs by more than this part of the height. */
const SAME_POSE = 0.08;
const SAMPLES_PER_CHUNK = 8;
const MATCHES_PER_SECOND = 30;

/** What one character has to play in a motion tree. All is worked out when it is first asked for. */
export class Repertoire {
  readonly member: CastMember;
  readonly #motion: Motion;
  readonly #height: number;
  readonly #looping: Set<Clip>;
  readonly #chunks = new Map<string, Chunk[]>();
  readonly #matches = new Map<string, number>();

  constructor(member: CastMember, motion: Motion) {
    this.member = member;
    this.#motion = motion;
    this.#height = restSize(member.model)[1];
    const clips = [...member.named.values()].map(({ clip }) => clip);
    const loops = whichLoop(member.model, clips);
    this.#looping = new Set(clips.filter((_, i) => loops[i]));
  }

  clip(name: string): CastClip {
    return this.member.named.get(name) as CastClip;
  }

  chunksOf(state: string): Chunk[] {
    const chunks = this.#chunks.get(state) ?? this.#annotated(this.#cut(state));
    this.#chunks.set(state, chunks);
    return chunks;
  }

  /** The time in a stretch of a clip whose pose is most like another clip's at a time. */
  match({ clip, from, to }: Pick<Chunk, "clip" | "from" | "to">, other: CastClip, time: number): number {
    const key = `${clip.index} ${from} ${to} ${other.index} ${time}`;
    if (!this.#matches.has(key)) {
      const { model } = this.member;
      const wanted = placesOf(model, other.clip, [time]);
      const count = Math.ceil((to - from) * MATCHES_PER_SECOND) || 1;
      const times = Array.from({ length: count }, (_, i) => from + ((to - from) * i) / count);
      const gaps = times.map((one) => sumOfSquares(placesOf(model, clip.clip, [one]), wanted));
      this.#matches.set(key, times[gaps.indexOf(gaps.reduce((a, b) => Math.min(a, b)))]);
    }
    return this.#matches.get(key) as number;
  }

  #cut(state: string): Chunk[] {
    const weighed = this.#motion.states[state].clips.filter(({ weight }) => weight > 0);
    return weighed.flatMap(({ name, weight }) => {
      const clip = this.clip(name);
      const { duration } = clip.clip;
      const count = clip.gait ? 1 : Math.max(1, Math.round(duration / this.#motion.chunk));
      const loops = this.#looping.has(clip.clip);
      return Array.from({ length: count }, (_, i) => {
        return {
          clip,
          from: (duration * i) / count,
          to: (duration * (i + 1)) / count,
          loops,
          pose: 0,
          weight: weight / count,
        };
      });
    });
  }

  /** Each chunk joins the first whose pose is near its own. */
  #annotated(chunks: Chunk[]): Chunk[] {
    const poses: number[][] = [];
    return chunks.map((chunk) => {
      const { clip, from, to } = chunk;
      const times = Array.from(
        { length: SAMPLES_PER_CHUNK },
        (_, i) => from + ((to - from) * (i + 0.5)) / SAMPLES_PER_CHUNK,
      );
      const mean = placesOf(this.member.model, clip.clip, times);
      const like = poses.findIndex((pose) => Math.max(...gapsBetween(pose, mean)) < SAME_POSE * this.#height);
      chunk.pose = like >= 0 ? like : poses.push(mean) - 1;
      return chunk;
    });
  }
}

/** Each joint's mean place over some times. */
function placesOf({ skeleton }: Model, clip: Clip, times: number[]): number[] {
  const { pose, matrices } = scratchFor(skeleton);
  const places = new Array(3 * skeleton.joints.length).fill(0);
  for (const time of times) {
    samplePose(clip, time, pose);
    jointMatrices(skeleton, pose, matrices);
    for (let joint = 0; 3 * joint < places.length; joint++)
      for (let axis = 0; axis < 3; axis++)
        places[3 * joint + axis] += matrices[joint * AFFINE + 9 + axis] / times.length;
  }
  return places;
}

const scratches = new WeakMap<Skeleton, { pose: Pose; matrices: Float64Array }>();

function scratchFor(skeleton: Skeleton) {
  const scratch = scratches.get(skeleton) ?? {
    pose: skeleton.restPose.slice(),
    matrices: new Float64Array(skeleton.inverseBinds.length),
  };
  scratches.set(skeleton, scratch);
  return scratch;
}

function sumOfSquares(a: number[], b: number[]): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] - b[i]) ** 2;
  return sum;
}

function gapsBetween(a: number[], b: number[]): number[] {
  return Array.from({ length: a.length / 3 }, (_, i) =>
    Math.hypot(a[3 * i] - b[3 * i], a[3 * i + 1] - b[3 * i + 1], a[3 * i + 2] - b[3 * i + 2]),
  );
}
