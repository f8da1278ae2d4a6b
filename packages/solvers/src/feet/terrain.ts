import type { Simulation } from "../solver.ts";

/** Where a foot stands: the middle of its sole, and the plane under it. */
export class Foothold {
  x = 0;
  y = 0;
  z = 0;
  /** The plane's rise for each metre along X, and along Z. */
  riseX = 0;
  riseZ = 0;
  /** Whether it was moved to keep off an edge. */
  isByEdge = false;
}

/** Metres. Heights that differ by less are of one plane. */
const EVEN = 0.008;
/** Metres that a foot keeps from a riser, to roll in. */
const MARGIN = 0.02;
/** A steeper rise, of 40 degrees, is an edge. */
const STEEPEST = 0.84;
/** By an edge, a sole is felt at this many points, and needs the second number of them on its tread. */
const SOLE_POINTS = 7;
const LEAST_SUPPORT = 5;
/** In steps from one of those points to the next. */
const MOST_SHIFT = 5;

/** The ground round one agent at a time. */
export class Terrain {
  /** The agent's height. It stands in for the ground where there is none within `reach` of it. */
  level = 0;
  reach = 0;
  readonly #groundAt: NonNullable<Simulation["groundAt"]>;
  readonly #profile = new Float64Array(SOLE_POINTS + 2 * MOST_SHIFT);

  constructor(groundAt: NonNullable<Simulation["groundAt"]>) {
    this.#groundAt = groundAt;
  }

  heightAt(x: number, z: number): number {
    const height = this.#groundAt(x, this.level, z);
    return Math.abs(height - this.level) < this.reach ? height : this.level;
  }

  /** The nearest place for a sole of some length, along the way that it points. */
  findHold(x: number, z: number, yaw: number, length: number, out: Foothold): void {
    const sine = Math.sin(yaw);
    const cosine = Math.cos(yaw);
    const half = length / 2 + MARGIN;
    const heel = this.heightAt(x - half * sine, z - half * cosine);
    const tip = this.heightAt(x + half * sine, z + half * cosine);
    const middle = heel === tip ? heel : this.heightAt(x, z);
    const along = (tip - heel) / (2 * half);
    out.isByEdge = Math.abs(middle - (heel + tip) / 2) > EVEN || Math.abs(along) > STEEPEST;
    if (out.isByEdge) {
      const spacing = (2 * half) / (SOLE_POINTS - 1);
      this.#findTread(x, z, spacing * sine, spacing * cosine, out);
      return;
    }
    // One side of a foot may be over an edge, which is no slope.
    const left = (this.heightAt(x + 0.4 * half * cosine, z - 0.4 * half * sine) - middle) / (0.4 * half);
    const across = Math.abs(left) > STEEPEST ? 0 : left;
    out.x = x;
    out.y = middle;
    out.z = z;
    out.riseX = along * sine + across * cosine;
    out.riseZ = along * cosine - across * sine;
  }

  /** A heel or toes may hang over an edge, but nothing may be inside a step. */
  #findTread(x: number, z: number, stepX: number, stepZ: number, out: Foothold): void {
    const profile = this.#profile;
    const middle = (profile.length - 1) / 2;
    for (let i = 0; i < profile.length; i++)
      profile[i] = this.heightAt(x + (i - middle) * stepX, z + (i - middle) * stepZ);
    let best = 0;
    for (let tried = 0; tried <= 2 * MOST_SHIFT && best < LEAST_SUPPORT; tried++) {
      const shift = tried % 2 === 0 ? tried / 2 : -(tried + 1) / 2;
      const first = MOST_SHIFT + shift;
      let top = Number.NEGATIVE_INFINITY;
      let support = 0;
      for (let i = first; i < first + SOLE_POINTS; i++) top = Math.max(top, profile[i]);
      for (let i = first; i < first + SOLE_POINTS; i++) if (profile[i] > top - EVEN) support++;
      if (support <= best) continue;
      best = support;
      out.x = x + shift * stepX;
      out.y = top;
      out.z = z + shift * stepZ;
    }
    out.riseX = 0;
    out.riseZ = 0;
  }
}
