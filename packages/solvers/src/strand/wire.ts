// A wire by position-based dynamics, in many small steps of one pass each (Macklin et al., 2019).
import {
  addScaled,
  clamp,
  lerp,
  lerpVec3,
  magnitude,
  normalize,
  smoothstep,
  subtract,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";
import { store, tangentTo } from "../turning.ts";

const [FEWEST_LINKS, MOST_LINKS] = [12, 48];
/** The share by which a hanging wire's own weight may stretch it. It sets the length of a step. */
const STRETCH = 2e-4;
const EARTH = 9.81;
const FRICTION = 0.5;
/** A share of the length, by which a new wire is bowed, so that a plumb one has a side to give way to. */
const BOW = 1e-3;
/** A second: how fast the wire's own friction stills its longest wave, when it is slack and when it is taut. */
const [SLACK_RUBBING, TAUT_RUBBING] = [0.15, 12];
/** It starts to count as taut when its ends are this share of its length apart. */
const TAUT = 0.97;

export interface Physics {
  gravity: number;
  /** A second. */
  damping: number;
  /** Metres of wire that can hold itself out level on Earth: its rigidity over its weight a metre is this cubed. */
  stiffness: number;
}

/** Through a time, a node keeps its distance along `normal` above one that goes from `from` to `to`. */
export interface Contact {
  node: number;
  normal: Vec3;
  from: number;
  to: number;
}

export class Wire {
  readonly length: number;
  readonly links: number;
  /** Three floats for each node. The first and the last are the anchors. */
  readonly points: Float64Array;
  readonly velocities: Float64Array;
  readonly #before: Float64Array;

  /** It starts straight. Its links are about `detail` metres long. */
  constructor(from: Vec3, to: Vec3, length: number, detail: number) {
    this.length = length;
    this.links = clamp(Math.round(length / detail), FEWEST_LINKS, MOST_LINKS);
    [this.points, this.velocities, this.#before] = [0, 1, 2].map(() => new Float64Array(3 * this.links + 3));
    const aside = tangentTo(normalize(subtract(to, from)), [0, -1, 0]);
    for (let node = 0; node <= this.links; node++) {
      const t = node / this.links;
      store(addScaled(lerpVec3(from, to, t), aside, BOW * length * 4 * t * (1 - t)), this.points, node);
    }
  }

  get ends(): [Vec3, Vec3] {
    return [vec3At(this.points, 0), vec3At(this.points, 3 * this.links)];
  }

  /** Seconds that it takes to fall its own length, about. */
  fallTime({ gravity }: Physics): number {
    return Math.sqrt(this.length / Math.max(gravity, EARTH / 10));
  }

  /** Its ends go straight to `ends`. Pulled beyond its length, it stretches evenly. `paidOut` is a share of its slack. */
  advance(seconds: number, ends: [Vec3, Vec3], physics: Physics, contacts: Contact[], paidOut = 1): void {
    const { points, velocities, links } = this;
    const before = this.#before;
    // The tension on a node is about its weight times the number of links.
    const longest = Math.sqrt((STRETCH * this.length) / Math.max(physics.gravity, EARTH)) / links;
    const steps = Math.ceil(seconds / longest);
    const dt = seconds / steps;
    const kept = Math.exp(-physics.damping * dt);
    const rigidity = (EARTH * physics.stiffness ** 3 * dt * dt) / (this.length / links) ** 4;
    const starts = this.ends;
    const tautness = smoothstep(TAUT, 1, magnitude(subtract(ends[1], ends[0])) / this.length);
    const viscosity = lerp(SLACK_RUBBING, TAUT_RUBBING, tautness) * (links / Math.PI) ** 2 * dt;
    for (let step = 1; step <= steps; step++) {
      before.set(points);
      for (let at = 3; at < 3 * links; at += 3) {
        points[at] += kept * velocities[at] * dt;
        points[at + 1] += (kept * velocities[at + 1] - physics.gravity * dt) * dt;
        points[at + 2] += kept * velocities[at + 2] * dt;
      }
      const from = lerpVec3(starts[0], ends[0], step / steps);
      const to = lerpVec3(starts[1], ends[1], step / steps);
      store(from, points, 0);
      store(to, points, links);
      const span = magnitude(subtract(to, from));
      if (rigidity > 0) this.#straighten(rigidity);
      this.#tighten((span + paidOut * Math.max(0, this.length - span)) / links);
      for (const contact of contacts) this.#touch(contact, step / steps);
      for (let at = 0; at < points.length; at++) velocities[at] = (points[at] - before[at]) / dt;
      this.#rub(viscosity / (1 + 2 * viscosity));
    }
  }

  /** Neighbours trade a share of their velocities. So a wave dies as the square of its number, and nothing buzzes. */
  #rub(share: number): void {
    const { velocities, links } = this;
    for (let at = 0; at < 3 * links; at++) {
      const traded = share * (velocities[at + 3] - velocities[at]);
      velocities[at] += traded;
      velocities[at + 3] -= traded;
    }
  }

  /** The even links and then the odd ones, so that neither end is favoured. */
  #tighten(rest: number): void {
    const { points, links } = this;
    for (let parity = 0; parity < 2; parity++) {
      for (let link = parity, a = 3 * link; link < links; link += 2, a += 6) {
        const dx = points[a + 3] - points[a];
        const dy = points[a + 4] - points[a + 1];
        const dz = points[a + 5] - points[a + 2];
        const excess = 1 - rest / (Math.sqrt(dx * dx + dy * dy + dz * dz) || rest);
        const first = link === 0 ? 0 : link === links - 1 ? excess : excess / 2;
        const second = excess - first;
        points[a] += first * dx;
        points[a + 1] += first * dy;
        points[a + 2] += first * dz;
        points[a + 3] -= second * dx;
        points[a + 4] -= second * dy;
        points[a + 5] -= second * dz;
      }
    }
  }

  /** The compliant constraint a - 2b + c = 0 on each three nodes. The ends are hinges. */
  #straighten(rigidity: number): void {
    const { points, links } = this;
    for (let node = 1; node < links; node++) {
      const first = node > 1 ? 1 : 0;
      const last = node < links - 1 ? 1 : 0;
      const share = rigidity / (1 + rigidity * (first + 4 + last));
      for (let b = 3 * node; b < 3 * node + 3; b++) {
        const shift = share * (points[b - 3] - 2 * points[b] + points[b + 3]);
        points[b - 3] -= first * shift;
        points[b] += 2 * shift;
        points[b + 3] -= last * shift;
      }
    }
  }

  #touch({ node, normal, from, to }: Contact, t: number): void {
    const { points } = this;
    const before = this.#before;
    const at = 3 * node;
    const height = normal[0] * points[at] + normal[1] * points[at + 1] + normal[2] * points[at + 2];
    const depth = from + t * (to - from) - height;
    if (depth <= 0) return;
    const sinking = normal[0] * before[at] + normal[1] * before[at + 1] + normal[2] * before[at + 2] - height;
    const moved =
      (points[at] - before[at]) ** 2 + (points[at + 1] - before[at + 1]) ** 2 + (points[at + 2] - before[at + 2]) ** 2;
    const grip = Math.min(1, (FRICTION * depth) / Math.sqrt(Math.max(0, moved - sinking * sinking)));
    for (let axis = 0; axis < 3; axis++) {
      const slip = points[at + axis] - before[at + axis] + sinking * normal[axis];
      points[at + axis] += depth * normal[axis] - grip * slip;
      // One that was already inside is lifted out, and not thrown.
      before[at + axis] += Math.max(0, depth - Math.max(0, sinking)) * normal[axis];
    }
  }
}
