import { InputError, quote } from "@crowdfarm/common";
import type { Vec3 } from "@crowdfarm/geometry";
import { lengthOf, pathOf, pointAt } from "../../path.ts";
import type { Curve } from "../../solver.ts";
import type { Spot } from "../terrain/nav-mesh.ts";
import type { Terrain } from "../terrain/terrain.ts";

/** A line's point, with the unit vector along it. */
interface Station {
  x: number;
  y: number;
  z: number;
  alongX: number;
  alongZ: number;
}

/** Body radii between stations. */
const STATION_SPACING = 4;
/** Where a walker's own side of a lane is blocked, it tries this many others each way, the nearest first. */
const OTHER_SIDES = 8;

export function checkLength(name: string, curves: Curve[]): Curve[] {
  const hasLength = ({ points }: Curve) =>
    lengthOf({ points: points.map(([x, , z]) => [x, 0, z]), closed: false }) > 1e-6;
  if (curves.length > 0 && curves.every(hasLength)) return curves;
  const which = curves.length > 1 ? "has a line of" : "has";
  throw new InputError(
    `the lane ${quote(name)} ${which} no length. Give its curve points that lie apart on the ground`,
  );
}

/** One line of a lane, as evenly spaced stations. */
export class Line {
  readonly stations: Station[] = [];
  readonly closed: boolean;
  /** How far to either side a walker's centre may be. */
  readonly halfWidth: number;
  /** Those on which it can be walked. */
  readonly islands: number[];
  readonly #terrain: Terrain;

  constructor(curve: Curve, width: number, terrain: Terrain) {
    const { closed } = curve;
    this.closed = closed;
    this.halfWidth = Math.max(0, width / 2 - terrain.build.radius);
    this.#terrain = terrain;
    const spacing = STATION_SPACING * terrain.build.radius;
    // A path is smoothed over a few of its steps, so it takes short ones, and keeps its corners.
    const path = pathOf(curve, 0, Math.min(spacing, lengthOf(curve)) / 8);
    const count = Math.ceil(path.length / spacing);
    const places = Array.from({ length: closed ? count : count + 1 }, (_, station) => {
      const place: Vec3 = [0, 0, 0];
      pointAt(path, (path.length * station) / count, place, 0);
      return place;
    });
    this.stations = places.map(([x, y, z], i) => {
      const [from, to] = [i - 1, i + 1].map(
        (j) => places[closed ? (j + places.length) % places.length : j] ?? places[i],
      );
      const length = Math.hypot(to[0] - from[0], to[2] - from[2]) || 1;
      return { x, y, z, alongX: (to[0] - from[0]) / length, alongZ: (to[2] - from[2]) / length };
    });
    this.islands = this.#findIslands();
  }

  /** `side` is in metres to the right. Nothing is found where the lane is blocked from side to side. */
  spotAt(station: number, side: number, island: number): Spot | undefined {
    let spot = this.#spotBeside(station, side, island);
    for (let i = 1; !spot && i <= OTHER_SIDES; i++) {
      const shift = (2 * this.halfWidth * i) / OTHER_SIDES;
      if (side + shift <= this.halfWidth) spot = this.#spotBeside(station, side + shift, island);
      if (side - shift >= -this.halfWidth) spot ??= this.#spotBeside(station, side - shift, island);
    }
    return spot;
  }

  /** Metres to the right of a station. */
  sideOf(station: number, x: number, z: number): number {
    const at = this.stations[station];
    return (z - at.z) * at.alongX - (x - at.x) * at.alongZ;
  }

  nearestStation(x: number, y: number, z: number): { station: number; distance: number } {
    const distances = this.stations.map((at) => (at.x - x) ** 2 + (at.y - y) ** 2 + (at.z - z) ** 2);
    const least = distances.reduce((a, b) => Math.min(a, b));
    return { station: distances.indexOf(least), distance: Math.sqrt(least) };
  }

  #spotBeside(station: number, side: number, island: number): Spot | undefined {
    const { x, y, z, alongX, alongZ } = this.stations[station];
    return this.#terrain.mesh
      .spotsAt(x - side * alongZ, z + side * alongX)
      .filter((spot) => spot.island === island)
      .sort((a, b) => Math.abs(a.y - y) - Math.abs(b.y - y))[0];
  }

  /** An island must hold most of it, and some of each end. Walkers go round what blocks the rest. */
  #findIslands(): number[] {
    const { stations } = this;
    const candidates = new Set(stations.flatMap(({ x, z }) => this.#terrain.mesh.spotsAt(x, z).map((it) => it.island)));
    const end = Math.ceil(stations.length / 10);
    return [...candidates].filter((island) => {
      const held = stations.map((_, station) => this.spotAt(station, 0, island) !== undefined);
      const hasEnds = this.closed || (held.slice(0, end).includes(true) && held.slice(-end).includes(true));
      return hasEnds && 2 * held.filter(Boolean).length > held.length;
    });
  }
}
