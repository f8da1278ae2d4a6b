import { InputError, quote } from "@crowdfarm/common";
import { lerp, PointGrid } from "@crowdfarm/geometry";
import { largest, type Members, type Settings, SKIN } from "../steering/members.ts";
import { type Skyline, type Tower, WALL, writeWall } from "../steering/skyline.ts";

/** A tower, and the heights at which its flyers go. */
export interface Home {
  tower: Tower;
  x: number;
  z: number;
  /** Of the circle round it. */
  radius: number;
  /** How far it rises above the ground. */
  height: number;
  low: number;
  high: number;
  /** The highest at which it has a wall to follow. It has none if this is below `low`. */
  eaves: number;
}

/** Shares of a tower's height. */
const HEADROOM = 0.15;
const UNDER_THE_ROOF = 0.05;
const MOST_TRIES = 400;
/** Rays from a tower's axis come this near to a wanted distance within a few rounds. */
const ROUNDS = 6;

export function homeOf(tower: Tower, { groundAt, altitude }: Settings, radius: number): Home {
  const { bounds } = tower;
  const [x, z] = [(bounds[0] + bounds[3]) / 2, (bounds[2] + bounds[5]) / 2];
  const ground = groundAt(x, z);
  const height = Math.max(0, bounds[4] - Math.max(ground, bounds[1]));
  const low = Math.max(ground + Math.max(altitude[0], 1.5 * radius), Math.min(bounds[1], ground + altitude[1]));
  const ceiling = Math.max(low, ground + altitude[1]);
  return {
    tower,
    x,
    z,
    radius: Math.hypot(bounds[3] - x, bounds[5] - z),
    height,
    low,
    high: Math.min(ceiling, Math.max(low + 4 * radius, bounds[4] + HEADROOM * height)),
    eaves: low < bounds[1] ? Number.NEGATIVE_INFINITY : Math.min(ceiling, bounds[4] - UNDER_THE_ROOF * height),
  };
}

const wall = new Float64Array(WALL);

/** Writes the place at a height and a bearing that is `away` metres from a tower, or over it if that is farther. */
export function placeBeside(home: Home, bearing: number, y: number, away: number, out: Float64Array, at: number): void {
  const [dx, dz] = [Math.sin(bearing), Math.cos(bearing)];
  let along = home.radius + away;
  for (let round = 0; round < ROUNDS; round++) {
    writeWall(home.tower, home.x + along * dx, y, home.z + along * dz, wall, 0);
    along = Math.max(along / 2, along - (wall[3] - away));
  }
  out[at] = home.x + along * dx;
  out[at + 1] = y;
  out[at + 2] = home.z + along * dz;
}

/** Puts each flyer round its home, clear of everything. Followers start at their clearance from a wall. */
export function emit(
  members: Members,
  homes: Home[],
  skyline: Skyline,
  settings: Settings,
  range: number,
  random: (agent: number, draw: number) => number,
): void {
  const { positions, radii, isLevel } = members;
  const apart = 2.5 * largest(radii) + 2 * SKIN;
  const placed = new PointGrid(apart);
  homes.forEach((home, agent) => {
    const at = 3 * agent;
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const [turn, up, out] = [0, 1, 2].map((draw) => random(agent, 3 * tries + draw));
      // A home that others hem in sends its flyers farther out.
      const despair = Math.max(0, (2 * tries) / MOST_TRIES - 0.2);
      const spread = (isLevel[agent] ? 0 : range) + despair * range;
      const away = radii[agent] + settings.clearance + 2 * SKIN + out * spread;
      placeBeside(
        home,
        2 * Math.PI * turn,
        lerp(home.low, isLevel[agent] ? home.eaves : home.high, up),
        away,
        positions,
        at,
      );
      const [x, y, z] = positions.subarray(at, at + 3);
      const clearance = radii[agent] + SKIN + settings.clearance * Math.max(0, 0.9 - despair);
      if (skyline.distance(x, y, z) < clearance || y < settings.groundAt(x, z) + radii[agent]) continue;
      if (placed.hasNearerThan(apart, x, y, z)) continue;
      placed.add(x, y, z);
      return;
    }
    throw new InputError(
      `only ${agent} of ${homes.length} flyers were placed before the air round ${quote(home.tower.name)} was full. Lower the count, or widen the range or the altitude`,
    );
  });
}
