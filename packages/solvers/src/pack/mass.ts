import type { Guide } from "../guide/guide.ts";
import { Bearings, type Carriage } from "./bearings.ts";
import { Currents } from "./currents.ts";
import type { Filling } from "./fill.ts";
import type { Flow } from "./flow.ts";
import { type Solid, solidOf } from "./solid.ts";
import { Spheres } from "./spheres.ts";

/** Steps in which the scattered spheres part, before the first frame. */
const SETTLING = 10;
/** Seconds in which an agent turns most of the way to the surface and the flow. */
const TURNING = 0.3;

export interface MassSetup extends Filling, Carriage {
  guide: Guide;
  flow: Flow;
  /** The frame on which it starts, and the one that the flow was drawn on. */
  start: number;
  home: number;
  fps: number;
  radii: Float32Array;
}

/** The spheres in a moving guide, and which way each is turned. */
export class Mass {
  readonly bearings: Bearings;
  /** The mean, of the spheres that touch, as a share of their two radii. */
  overlap = 0;
  frame: number;
  readonly #setup: MassSetup;
  readonly #spheres: Spheres;
  readonly #currents: Currents;
  #solid: Solid;

  constructor(setup: MassSetup) {
    const { guide, start, centres, radii, thickness } = setup;
    this.#setup = setup;
    this.frame = start;
    this.#spheres = new Spheres(centres, radii);
    this.bearings = new Bearings(this.#spheres, setup);
    this.#currents = new Currents(this.#spheres, guide, setup.flow, guide.pointsAt(setup.home));
    this.#solid = solidOf(guide, start, setup.shape);
    for (let step = 0; step < SETTLING; step++) this.#spheres.settle(guide, start, this.#solid, thickness);
    this.#steer(1, 0);
  }

  /** That of the outer surface which is nearest to an agent, or -1. */
  triangleOver(agent: number): number {
    return this.#solid.triangleNear(this.#spheres.centres, 3 * agent);
  }

  /** To the next frame. */
  step(): void {
    const { guide, shape, thickness, fps } = this.#setup;
    this.#steer(1 - Math.exp(-1 / (TURNING * fps)), 1);
    this.frame++;
    if (!guide.piece.isStill) this.#solid = solidOf(guide, this.frame, shape);
    this.overlap = this.#spheres.settle(guide, this.frame, this.#solid, thickness);
  }

  /** Turns each agent by a share, and takes it so many frames on with the guide and along its aim. */
  #steer(share: number, frames: 0 | 1): void {
    const next = this.#setup.guide.pointsAt(this.frame + 1);
    this.bearings.steer(this.#currents.sample(this.#solid, next), share, frames);
  }
}
