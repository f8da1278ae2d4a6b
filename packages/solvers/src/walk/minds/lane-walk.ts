import { lerp } from "@crowdfarm/geometry";
import type { Line } from "../places/lane.ts";
import type { Spot } from "../terrain/nav-mesh.ts";
import { norm } from "../terrain/search.ts";

/** In body radii: how far ahead on its line a walker looks, and how near the end counts as there. */
const LOOK_AHEAD = 12;
const AT_END = 3;

/** One party's progress along a line of a lane. */
export class LaneWalk {
  target: Spot;
  readonly #line: Line;
  readonly #twoWay: boolean;
  readonly #radius: number;
  #station: number;
  readonly #direction: number;
  /** Metres to its own right. */
  readonly #side: number;
  #passed = 0;

  /** It joins at the nearest point, or, if it has been elsewhere first, at the start or the nearer end. */
  constructor(line: Line, twoWay: boolean, from: Spot, joinsAnywhere: boolean, radius: number, draw: () => number) {
    const last = line.stations.length - 1;
    const { station } = line.nearestStation(from.x, from.y, from.z);
    const side = line.sideOf(station, from.x, from.z);
    const isOnIt = Math.abs(side) <= line.halfWidth + radius;
    const isMidway = line.closed || (joinsAnywhere && Math.min(station, last - station) > LOOK_AHEAD / 4);
    const isBackwards = twoWay && (isMidway ? (isOnIt ? side < 0 : draw() < 0.5) : 2 * station > last);
    this.#line = line;
    this.#twoWay = twoWay;
    this.#radius = radius;
    this.#direction = isBackwards ? -1 : 1;
    this.#station = joinsAnywhere || line.closed ? station : isBackwards ? last : 0;
    // On a two-way lane, people keep to the right.
    const leftmost = twoWay ? Math.min(radius, line.halfWidth) : -line.halfWidth;
    const own = side * this.#direction;
    this.#side = isOnIt && own >= leftmost ? Math.min(own, line.halfWidth) : lerp(leftmost, line.halfWidth, draw());
    this.target = line.spotAt(this.#station, this.#side * this.#direction, from.island) ?? from;
    this.follow(from.x, from.y, from.z);
  }

  get isLoop(): boolean {
    return this.#line.closed;
  }

  get isTwoWay(): boolean {
    return this.#twoWay;
  }

  /** Moves the target on, to stay ahead of a walker. */
  follow(x: number, y: number, z: number): void {
    const line = this.#line;
    const count = line.stations.length;
    for (let left = count >> 1 || 1; left > 0 && !this.#isAtLast(); left--) {
      const { target } = this;
      if (norm(norm(target.x - x, target.z - z), 2 * (target.y - y)) > LOOK_AHEAD * this.#radius) return;
      this.#passed++;
      this.#station = (this.#station + this.#direction + count) % count;
      this.target = line.spotAt(this.#station, this.#side * this.#direction, target.island) ?? target;
    }
  }

  /** Whether a walker has come to the end, or once round. */
  isDone(x: number, y: number, z: number): boolean {
    const { closed, stations, halfWidth } = this.#line;
    if (closed) return this.#passed >= stations.length;
    if (!this.#isAtLast()) return false;
    const { target } = this;
    const { alongX, alongZ } = stations[this.#station];
    const short = ((target.x - x) * alongX + (target.z - z) * alongZ) * this.#direction;
    const reach = AT_END * this.#radius;
    return short < reach && norm(norm(target.x - x, target.z - z), target.y - y) < reach + 2 * halfWidth;
  }

  #isAtLast(): boolean {
    return !this.#line.closed && this.#station === (this.#direction > 0 ? this.#line.stations.length - 1 : 0);
  }
}
