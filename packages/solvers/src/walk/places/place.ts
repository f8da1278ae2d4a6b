import { lerp } from "@crowdfarm/geometry";
import type { Region } from "../../regions/shape.ts";
import type { Spot } from "../terrain/nav-mesh.ts";
import type { Terrain } from "../terrain/terrain.ts";

/** The steps of the R2 sequence, whose points cover a square evenly however many are taken. */
const R2 = [0.7548776662466927, 0.5698402909980532];
const TRIES_A_SPOT = 40;
/** An island that has less than this share of the largest one's ground is a ledge or the top of some furniture. */
const LEAST_ISLAND = 0.05;

/** The walkable ground within a region. */
export class Place {
  /** For messages: `the goal "gate"`. */
  readonly title: string;
  readonly region: Region;
  /** Spread evenly, by island. */
  readonly spots = new Map<number, Spot[]>();
  /** Square metres, over all the islands that it was found on. */
  readonly size: number;
  readonly #terrain: Terrain;
  readonly #hasHeight: boolean;

  /** Without `hasHeight`, the region's own height is only a hint, and every level counts. */
  constructor(title: string, region: Region, hasHeight: boolean, terrain: Terrain, samples: number) {
    this.title = title;
    this.region = region;
    this.#terrain = terrain;
    this.#hasHeight = hasHeight;
    let [tries, found] = [0, 0];
    for (; found < samples && tries < TRIES_A_SPOT * samples; tries++) {
      for (const spot of this.spotsAt((0.5 + tries * R2[0]) % 1, (0.5 + tries * R2[1]) % 1)) {
        if (!this.spots.get(spot.island)?.push(spot)) this.spots.set(spot.island, [spot]);
        found++;
      }
    }
    this.size = ((region.high[0] - region.low[0]) * (region.high[1] - region.low[1]) * found) / tries;
  }

  /** Those at a point of its bounds, each way from 0 to 1. Of an island's levels, a stated height picks the nearest. */
  spotsAt(across: number, down: number): Spot[] {
    const { low, high } = this.region;
    const [x, z] = [lerp(low[0], high[0], across), lerp(low[1], high[1], down)];
    const height = this.region.heightAt(x, z);
    if (Number.isNaN(height)) return [];
    const spots = this.#terrain.mesh.spotsAt(x, z);
    if (!this.#hasHeight) return spots;
    const nearest = Math.min(...spots.map(({ y }) => Math.abs(y - height)));
    return spots.filter(({ y }) => Math.abs(y - height) === nearest);
  }

  /** Keeps the islands that come nearest to the region's height, so that nobody starts on a roof by accident. */
  keepOwnLevel(): this {
    const offsets = [...this.spots].map(([island, spots]) => ({
      island,
      count: spots.length,
      offset: spots.reduce((least, spot) => Math.min(least, this.#offset(spot)), Infinity),
    }));
    const nearest = Math.min(...offsets.map(({ offset }) => offset));
    const level = offsets.filter(({ offset }) => offset <= nearest + this.#terrain.build.maxStep);
    const largest = Math.max(...level.map(({ count }) => count));
    for (const each of offsets) {
      if (!level.includes(each) || each.count < LEAST_ISLAND * largest) this.spots.delete(each.island);
    }
    return this;
  }

  /** Keeps the spots within a body's height of the region's, where it states one, and else the nearest level. */
  keepOneLevel(): this {
    const { mesh, build } = this.#terrain;
    for (const [island, spots] of this.spots) {
      const isNearest = (spot: Spot) =>
        mesh.spotsAt(spot.x, spot.z).every((it) => it.island !== island || this.#offset(it) >= this.#offset(spot));
      const kept = spots.filter((spot) => (this.#hasHeight ? this.#offset(spot) <= build.height : isNearest(spot)));
      if (kept.length > 0) this.spots.set(island, kept);
      else this.spots.delete(island);
    }
    return this;
  }

  /** Whether a point is inside it, on about the level of one of its spots. */
  holds(x: number, y: number, z: number, level: number): boolean {
    return Math.abs(y - level) < this.#terrain.build.height && !Number.isNaN(this.region.heightAt(x, z));
  }

  nearestSpot(x: number, z: number, island: number): Spot {
    const square = (spot: Spot) => (spot.x - x) ** 2 + (spot.z - z) ** 2;
    return this.on(island).reduce((nearest, spot) => (square(spot) < square(nearest) ? spot : nearest));
  }

  on(island: number): Spot[] {
    return this.spots.get(island) ?? [];
  }

  #offset({ x, y, z }: Spot): number {
    return Math.abs(y - this.region.heightAt(x, z));
  }
}
