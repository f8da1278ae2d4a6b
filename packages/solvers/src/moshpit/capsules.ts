import { ROTATION, SCALE, subtract } from "@crowdfarm/geometry";
import { turned } from "../doubles.ts";
import { PLACE, pointOfPart } from "./places.ts";
import type { Part } from "./ragdoll.ts";

/** Where each field of a capsule begins: its middle, how far it reaches from there, half its axis, and its radius. */
const [REACH, HALF, RADIUS, CAPSULE] = [3, 4, 7, 8];

/** One agent's capsules in the world. It says which of them touch another's, so that Jolt is shown only those. */
export class Capsules {
  /** Around them all: a centre and a radius. */
  readonly ball = new Float64Array(4);
  readonly #parts: number[];
  /** In their parts' spaces, and in the world. */
  readonly #own: Float64Array;
  readonly #placed: Float64Array;

  constructor(parts: Part[], scale: number) {
    const { owners, values } = layoutOf(parts);
    this.#parts = owners;
    this.#own = values.slice();
    for (let i = 0; i < values.length; i++) this.#own[i] *= scale;
    this.#placed = this.#own.slice();
  }

  moveTo(places: Float64Array): void {
    const { ball } = this;
    const parts = this.#parts;
    const placed = this.#placed;
    ball[0] = ball[1] = ball[2] = ball[3] = 0;
    for (let capsule = 0, at = 0; capsule < parts.length; capsule++, at += CAPSULE) {
      pointOfPart(places, parts[capsule], this.#own, at, placed, at);
      turned(places, parts[capsule] * PLACE + ROTATION, this.#own, at + HALF, placed, at + HALF);
      for (let axis = 0; axis < 3; axis++) ball[axis] += placed[at + axis] / parts.length;
    }
    for (let at = 0; at < placed.length; at += CAPSULE)
      ball[3] = Math.max(ball[3], Math.sqrt(squaredApart(placed, at, ball, 0)) + placed[at + REACH]);
  }

  /** Visits the parts of each two capsules that have less than `margin` metres between them. */
  touches(other: Capsules, margin: number, visit: (part: number, otherPart: number) => void): void {
    const ours = this.#placed;
    const theirs = other.#placed;
    if (!areWithin(this.ball, 0, other.ball, 0, margin)) return;
    let count = 0;
    for (let b = 0; b < theirs.length; b += CAPSULE) if (areWithin(theirs, b, this.ball, 0, margin)) near[count++] = b;
    for (let a = 0; a < ours.length && count > 0; a += CAPSULE) {
      if (!areWithin(ours, a, other.ball, 0, margin)) continue;
      for (let i = 0; i < count; i++) {
        const b = near[i];
        if (areWithin(ours, a, theirs, b, margin) && doTouch(ours, a, theirs, b, margin))
          visit(this.#parts[a / CAPSULE], other.#parts[b / CAPSULE]);
      }
    }
  }
}

const near: number[] = [];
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

/** Of two balls, or of those around capsules. */
function areWithin(ours: Float64Array, a: number, theirs: Float64Array, b: number, margin: number): boolean {
  const apart = ours[a + REACH] + theirs[b + REACH] + margin;
  return squaredApart(ours, a, theirs, b) < apart * apart;
}

/** NaN, from axes that are parallel or have no length, stands for anywhere. */
const withinEnds = (share: number) => Math.max(-1, Math.min(1, share || 0));

/** By the nearest points of their axes, as in Ericson, Real-Time Collision Detection, 5.1.9. An axis may have no length. */
function doTouch(ours: Float64Array, a: number, theirs: Float64Array, b: number, margin: number): boolean {
  const x = theirs[b] - ours[a];
  const y = theirs[b + 1] - ours[a + 1];
  const z = theirs[b + 2] - ours[a + 2];
  const ux = ours[a + HALF];
  const uy = ours[a + HALF + 1];
  const uz = ours[a + HALF + 2];
  const vx = theirs[b + HALF];
  const vy = theirs[b + HALF + 1];
  const vz = theirs[b + HALF + 2];
  const uu = ux * ux + uy * uy + uz * uz;
  const uv = ux * vx + uy * vy + uz * vz;
  const vv = vx * vx + vy * vy + vz * vz;
  const alongU = ux * x + uy * y + uz * z;
  const alongV = vx * x + vy * y + vz * z;
  const guess = withinEnds((alongU * vv - alongV * uv) / (uu * vv - uv * uv));
  const t = withinEnds((guess * uv - alongV) / vv);
  const s = withinEnds((t * uv + alongU) / uu);
  const dx = x + t * vx - s * ux;
  const dy = y + t * vy - s * uy;
  const dz = z + t * vz - s * uz;
  const apart = ours[a + RADIUS] + theirs[b + RADIUS] + margin;
  return dx * dx + dy * dy + dz * dz < apart * apart;
}
