import {
  addScaled,
  dot,
  flattened,
  lerpVec3,
  magnitude,
  normalize,
  smoothstep,
  subtract,
  type Vec3,
} from "@crowdfarm/geometry";
import type { Spot, Surfaces } from "./surfaces.ts";

/** A tip's correction changes by at most so many chain lengths a second, and this share of the tip's own movement. */
const PACE = 0.8;
const SHARE_OF_MOVE = 0.6;
/** Of the reach: a planted tip that the body drags this far aside takes a step, and it stays this far from a wall. */
const MOST_DRAG = 0.6;
const WALL_GAP = 0.01;
/** Of the way that a stepping tip has to go: how high it aims. */
const STEP_HEIGHT = 0.5;
/** Seconds in which a sole turns most of the way to a new slope. */
const EASING = 0.06;
const NONE: Vec3 = [0, 0, 0];

/** A chain as it is animated on one frame. Places and lengths are the world's. */
export interface Cue {
  root: Vec3;
  tip: Vec3;
  up: Vec3;
  /** The tip's height over the plane that its agent stands on: now, and when it is down. */
  height: number;
  sole: number;
  isDown: boolean;
  /** How far it is to clear the surface while it is not down, even if it is animated lower. */
  leastLift: number;
  /** The chain's length, the furthest that it can put its tip from its root, and from where it is animated. */
  length: number;
  span: number;
  reach: number;
}

/** Where one tip is to be, from frame to frame. */
export class Tip {
  /** From where it is animated. */
  shift = NONE;
  /** From its agent's up to the normal of what its sole lies on. */
  lean = NONE;
  #plant: Spot | undefined;
  #last: Vec3 | undefined;

  get isAtRest(): boolean {
    return !this.#plant && this.shift === NONE;
  }

  /** For a frame on which there is nothing near it. `place` need only be rough. */
  rest(place: Vec3): void {
    this.#last = place;
    this.lean = NONE;
  }

  step(cue: Cue, surfaces: Surfaces, seconds: number): void {
    const last = this.#last;
    this.#last = cue.tip;
    const moved = last ? magnitude(subtract(cue.tip, last)) : Number.POSITIVE_INFINITY;
    const under =
      this.#hold(cue, surfaces) ?? this.#swing(cue, surfaces, PACE * cue.length * seconds + SHARE_OF_MOVE * moved);
    const lean = under ? subtract(normalize(addScaled(under.normal, cue.up, 0.01)), cue.up) : NONE;
    this.lean = lerpVec3(this.lean, lean, last ? 1 - Math.exp(-seconds / EASING) : 1);
  }

  /** Returns its plant, if it keeps it. */
  #hold(cue: Cue, surfaces: Surfaces): Spot | undefined {
    const plant = this.#plant && cue.isDown ? surfaces.follow(this.#plant) : undefined;
    this.#plant = undefined;
    if (!plant) return undefined;
    const shift = subtract(addScaled(plant.place, plant.normal, cue.sole), cue.tip);
    const drag = magnitude(flattened(shift, cue.up));
    if (!canTake(cue, shift) || drag > Math.max(MOST_DRAG * cue.reach, 1.05 * magnitude(flattened(this.shift, cue.up))))
      return undefined;
    this.shift = shift;
    this.#plant = plant;
    return plant;
  }

  /** It keeps its animated height, but over the surface. Its shift changes by no more than `most`. Returns what it is over. */
  #swing(cue: Cue, surfaces: Surfaces, most: number): Spot | undefined {
    const { root, tip, up, height, sole, reach, isDown } = cue;
    const base = addScaled(tip, up, -height);
    let above = addScaled(base, up, Math.max(height, reach));
    const wall = surfaces.cast(root, above);
    if (wall) above = addScaled(wall.place, wall.normal, sole + WALL_GAP * reach);
    const below = addScaled(above, up, -dot(subtract(above, base), up) - reach);
    const found = surfaces.cast(above, below) ?? surfaces.nearest(base, reach, above);

    const lift = isDown ? 0 : Math.max(0, height - sole, cue.leastLift);
    const onIt = found && subtract(addScaled(addScaled(found.place, found.normal, sole), up, lift), tip);
    const under = onIt && canTake(cue, onIt) ? found : undefined;
    const say = 1 - smoothstep(reach / 2, reach, lift);
    const wanted = onIt && under && say > 0 ? addScaled(NONE, onIt, say) : NONE;
    const gap = subtract(wanted, this.shift);
    if (magnitude(gap) <= most) {
      this.shift = wanted;
      if (isDown) this.#plant = under;
    } else {
      const way = addScaled(gap, up, under ? STEP_HEIGHT * magnitude(flattened(gap, up)) : 0);
      this.shift = addScaled(this.shift, way, Math.min(1, most / magnitude(way)));
    }
    if (this.#plant) return under;

    for (const spot of [under, wall]) {
      const depth = spot ? sole - dot(subtract(addScaled(tip, this.shift, 1), spot.place), spot.normal) : 0;
      if (spot && depth > 0) this.shift = addScaled(this.shift, spot.normal, depth);
    }
    // Rounding a corner, it may have gone behind something else.
    const between = this.shift === wanted && !wall ? undefined : surfaces.cast(above, addScaled(tip, this.shift, 1));
    if (between) this.shift = subtract(addScaled(between.place, between.normal, sole), tip);
    return say > 0.5 ? under : undefined;
  }
}

function canTake({ root, tip, span, reach }: Cue, shift: Vec3): boolean {
  return magnitude(shift) <= reach && magnitude(subtract(addScaled(tip, shift, 1), root)) <= span;
}
