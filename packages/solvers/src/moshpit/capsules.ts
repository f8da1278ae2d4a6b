import { ROTATION, SCALE, subtract } from "@crowdfarm/geometry";
import { turned } from "../doubles.ts";
import { PLACE, pointOfPart } from "./places.ts";
import type { Part } from "./ragdoll.ts";

/** Floats in a capsule: its middle, how far it reaches from there, half its axis, and its radius. */
export const CAPSULE = 8;
const [REACH, HALF] = [3, 4];

/** One agent's capsules in the world. */
export class Capsules {
  /** Around them all: a centre and a radius. */
  readonly ball = new Float64Array(4);
  /** By capsule, its part. */
  readonly parts: number[];
  readonly placed: Float64Array;
  /** In their parts' spaces. */
  readonly #own: Float64Array;

  constructor(parts: Part[], scale: number) {
    const { owners, values } = layoutOf(parts);
    this.parts = owners;
    this.#own = values.slice();
    for (let i = 0; i < values.length; i++) this.#own[i] *= scale;
    this.placed = this.#own.slice();
  }

  moveTo(places: Float64Array): void {
    const { ball, parts, placed } = this;
    ball[0] = ball[1] = ball[2] = ball[3] = 0;
    for (let capsule = 0, at = 0; capsule < parts.length; capsule++, at += CAPSULE) {
      pointOfPart(places, parts[capsule], this.#own, at, placed, at);
      turned(places, parts[capsule] * PLACE + ROTATION, this.#own, at + HALF, placed, at + HALF);
      for (let axis = 0; axis < 3; axis++) ball[axis] += placed[at + axis] / parts.length;
    }
    for (let at = 0; at < placed.length; at += CAPSULE)
      ball[3] = Math.max(ball[3], Math.sqrt(squaredApart(placed, at, ball, 0)) + placed[at + REACH]);
  }
}

const layouts = new WeakMap<Part[], { owners: number[]; values: Float64Array }>();

function layoutOf(parts: Part[]) {
  const layout = layouts.get(parts) ?? {
    owners: parts.flatMap(({ capsules }, part) => capsules.map(() => part)),
    values: Float64Array.from(
      parts
        .flatMap(({ capsules }) => capsules)
        .flatMap(({ from, to, radius }) => {
          const half = subtract(to, from).map((metres) => metres / 2);
          return [...half.map((metres, axis) => from[axis] + metres), Math.hypot(...half) + radius, ...half, radius];
        }),
    ),
  };
  layouts.set(parts, layout);
  return layout;
}

/** A ball in an agent's own space, as it is in the world. */
export function placeBall(ball: Float64Array, transform: Float64Array): Float64Array {
  const placed = new Float64Array(4);
  turned(transform, ROTATION, ball, 0, placed, 0);
  for (let axis = 0; axis < 3; axis++) placed[axis] = transform[axis] + transform[SCALE] * placed[axis];
  placed[3] = transform[SCALE] * ball[3];
  return placed;
}

function squaredApart(ours: Float64Array, a: number, theirs: Float64Array, b: number): number {
  const x = ours[a] - theirs[b];
  const y = ours[a + 1] - theirs[b + 1];
  const z = ours[a + 2] - theirs[b + 2];
  return x * x + y * y + z * z;
}
