// A vehicle's body on its springs. It is a filter over the simulated path and holds no state, so every shot agrees.
import type { Skeleton } from "@crowdfarm/character";
import { OFFSET, type OffsetList, type Tracks } from "@crowdfarm/crowd";
import { clamp, multiplyQuatsAt, quatFromEuler, ROTATION, rotateVector } from "@crowdfarm/geometry";
import { jointInModel } from "./joints.ts";
import type { SwaySpec } from "./plan.ts";

/** A car's suspension: its natural frequency in hertz, its damping ratio, and the seconds in which it settles. */
const FREQUENCY = 1.3;
const DAMPING = 0.4;
const SETTLING = 1.25;
/** A wheelbase is longer than a track, so a body pitches less than it rolls. */
const PITCH_SHARE = 0.5;
const MOST_LEAN = 12;
/** Metres between the bumps of two waves in the road, and the speed from which they are felt in full. */
const BUMPS = [7.3, 11.9];
const FULL_SPEED = 8;

/** The body's own joint, or else the whole model. */
function swayingJoints({ joints, parents }: Skeleton): number[] {
  const body = joints.findIndex((name) => name.toLowerCase() === "body");
  return body >= 0 ? [body] : [...joints.keys()].filter((joint) => parents[joint] < 0);
}

export class Sway {
  readonly #spec: SwaySpec;
  readonly #tracks: Tracks;
  readonly #fps: number;
  /** What a push leaves on each later frame: a damped oscillator's impulse response. It sums to 1. */
  readonly #response: number[];
  readonly #push = new Float64Array(3);
  readonly #parent = new Float64Array(OFFSET);

  constructor(spec: SwaySpec, tracks: Tracks, fps: number) {
    this.#spec = spec;
    this.#tracks = tracks;
    this.#fps = fps;
    const response = Array.from({ length: Math.ceil(SETTLING * fps) }, (_, i) => {
      const angle = (2 * Math.PI * FREQUENCY * (i + 0.5)) / Math.max(fps, 4 * FREQUENCY);
      return Math.exp(-DAMPING * angle) * Math.sin(Math.sqrt(1 - DAMPING ** 2) * angle);
    });
    const sum = response.reduce((a, b) => a + b);
    this.#response = response.map((value) => value / sum);
  }

  add(offsets: OffsetList, row: number, skeleton: Skeleton, agent: number, frame: number): void {
    const { lean, bounce } = this.#spec;
    const [sideways, forwards] = this.#acceleration(agent, frame);
    // The body swings away from the push. The left is +X, which a turn about Z tips it away from.
    const degrees = (push: number) => clamp(lean * push, -MOST_LEAN, MOST_LEAN);
    const tilt = quatFromEuler([-PITCH_SHARE * degrees(forwards), 0, degrees(sideways)]);
    for (const joint of swayingJoints(skeleton)) {
      const offset = [0, bounce * this.#bump(agent, frame), 0, ...tilt];
      const parent = jointInModel(skeleton, skeleton.restPose, skeleton.parents[joint], this.#parent);
      rotateVector(parent, ROTATION, offset, 0, offset, 0, -1);
      multiplyQuatsAt(offset, ROTATION, parent, ROTATION, offset, ROTATION);
      multiplyQuatsAt(parent, ROTATION, offset, ROTATION, offset, ROTATION, -1);
      offsets.add(row, joint, offset);
    }
  }

  /** As the springs pass it on, along the agent's X and Z. */
  #acceleration(agent: number, frame: number): [sideways: number, forwards: number] {
    const [tracks, push] = [this.#tracks, this.#push];
    const [first, last] = tracks.span(agent);
    const felt: [number, number] = [0, 0];
    for (let age = 0; age < this.#response.length && last - first >= 2; age++) {
      const then = clamp(frame - age, first + 1, last - 1);
      const [before, now, after] = [tracks.at(then - 1), tracks.at(then), tracks.at(then + 1)];
      for (let axis = 0, at = 3 * agent; axis < 3; axis++, at++)
        push[axis] = (after.positions[at] - 2 * now.positions[at] + before.positions[at]) * this.#fps ** 2;
      rotateVector(now.orientations, 4 * agent, push, 0, push, 0, -1);
      felt[0] += this.#response[age] * push[0];
      felt[1] += this.#response[age] * push[2];
    }
    return felt;
  }

  /** From -1 to 1. The bumps lie in the road, so one vehicle after another meets the same. */
  #bump(agent: number, frame: number): number {
    const [first] = this.#tracks.span(agent);
    const later = Math.max(frame, first + 1);
    const [before, after, now] = [later - 1, later, frame].map((at) => this.#tracks.at(at).positions);
    const at = 3 * agent;
    const speed = Math.hypot(after[at] - before[at], after[at + 2] - before[at + 2]) * this.#fps;
    const [short, long] = [(now[at] + now[at + 2]) / BUMPS[0], (now[at] - now[at + 2]) / BUMPS[1]];
    return (Math.min(1, speed / FULL_SPEED) * (Math.sin(2 * Math.PI * short) + Math.sin(2 * Math.PI * long))) / 2;
  }
}
