// The scenes that the tests run small and the benchmark runs whole. None sets a field that tunes the model.
import { apart, block, box, distanceTo, least, mean, most, rectangle, slab, walked } from "./walked.ts";

/** RiMEA 1: the seconds that one person takes over 40 m of a corridor 2 m wide. */
export async function corridorTime(seed) {
  const { tracks } = await walked({
    seed,
    seconds: 40,
    set: [slab([-3, -1.5, 44, 1.5]), block([-3, -1.5, 44, -1]), block([-3, 1, 44, 1.5])],
    fields: {
      count: 1,
      preRoll: 0,
      area: rectangle([-1, -1, 0, 1]),
      exits: [{ name: "end", ...rectangle([41, -1, 43, 1]) }],
    },
  });
  const passes = (x) => tracks[0].find((point) => point.x >= x).time;
  return passes(40) - passes(0);
}

/** RiMEA 6: 20 people round a corner of a corridor 2 m wide. */
export async function corner(seed) {
  const walls = [
    [-0.2, -0.2, 12.2, 0],
    [12, 0, 12.2, 12],
    [-0.2, 2, 10, 2.2],
    [9.8, 2, 10, 12],
    [-0.2, 0, 0, 2],
  ];
  const run = await walked({
    seed,
    seconds: 35,
    set: [slab([-1, -1, 13, 13]), ...walls.map((wall) => block(wall))],
    fields: {
      count: 20,
      preRoll: 0,
      area: rectangle([0, 0, 6, 2]),
      exits: [{ name: "end", ...rectangle([10, 11, 12, 12]) }],
    },
  });
  const clearance = least(run.tracks.flat().flatMap((point) => walls.map((wall) => distanceTo(wall, point))));
  return {
    ...run,
    clearance,
    through: run.tracks.filter((track) => track.at(-1).z > 10.5 && track.at(-1).time < 35).length,
  };
}

/** RiMEA 9: a room with two doors of 1 m in one long wall, or in both. `seconds` is Infinity if anyone stays. */
export async function evacuation({ count, size: [width, depth], doors, limit, seed = 0 }) {
  const places = [width / 4, (3 * width) / 4];
  const sides = [-0.2, depth];
  const walls = sides.flatMap((z, side) => {
    const ends = [0, ...(2 * side < doors ? places.flatMap((x) => [x - 0.5, x + 0.5]) : []), width];
    return ends.flatMap((x, i) => (i % 2 === 0 ? [[x, z, ends[i + 1], z + 0.2]] : []));
  });
  walls.push([-0.2, -0.2, 0, depth + 0.2], [width, -0.2, width + 0.2, depth + 0.2]);
  const exits = [-2, depth + 1]
    .flatMap((z) => places.map((x) => ({ name: `${x} ${z}`, ...rectangle([x - 1, z, x + 1, z + 1]) })))
    .slice(0, doors);
  const set = [slab([-1, -3, width + 1, depth + 3]), ...walls.map((wall) => block(wall))];
  const fields = { count, preRoll: 0, area: rectangle([0, 0, width, depth]), exits };
  const run = await walked({ seed, seconds: limit, set, fields }, 12);
  const lastOut = most(run.agents.dies);
  const clearance = least(run.tracks.flat().map((point) => least(walls.map((wall) => distanceTo(wall, point)))));
  return { ...run, clearance, seconds: lastOut < run.last ? lastOut / 24 : Infinity };
}

/** Weidmann (1993): metres a second at so many people a square metre. */
export const weidmann = (density) => 1.34 * (1 - Math.exp(-1.913 * (1 / density - 1 / 5.4)));

/** The mean speed round a ring between two walls, once it has settled. */
export async function ringSpeed({ density, radius, width, settle, seconds, seed = 0 }) {
  const angles = Array.from({ length: 48 }, (_, i) => (2 * Math.PI * i) / 48);
  const at = (distance, angle, y) => [distance * Math.sin(angle), y, distance * Math.cos(angle)];
  const walls = [radius - width / 2 - 0.1, radius + width / 2 + 0.1].flatMap((distance) =>
    angles.map((angle) => box([(7 * distance) / 48, 2, 0.2], at(distance, angle, 1), [0, (angle * 180) / Math.PI, 0])),
  );
  const reach = radius + width / 2;
  const run = await walked(
    {
      seed,
      seconds,
      set: [slab([-reach, -reach, reach, reach]), ...walls],
      curves: () => [{ points: angles.map((angle) => at(radius, angle, 0)), closed: true }],
      fields: {
        count: Math.round(density * 2 * Math.PI * radius * width),
        preRoll: settle,
        lanes: [{ curve: "ring", width }],
      },
    },
    6,
  );
  // Only progress round the ring counts, not weaving.
  const speeds = run.tracks.flatMap((track) =>
    track
      .slice(1)
      .map((to, i) => (track[i].z * to.x - track[i].x * to.z) / Math.hypot(to.x, to.z) / (to.time - track[i].time)),
  );
  return { ...run, speed: mean(speeds) };
}

/** Two crowds that start at the ends of a walled corridor, each bound for the other's. */
export function counterflowScene({ each, rate, length, width, seconds, seed = 0 }) {
  const end = (from) => rectangle([from, 0, from + 3, width]);
  return {
    seed,
    seconds,
    set: [
      slab([-3, -1, length + 3, width + 1]),
      block([-3, -1, length + 3, 0]),
      block([-3, width, length + 3, width + 1]),
    ],
    fields: {
      preRoll: 0,
      emitters: [0, length - 3].map((from, i) => ({ ...end(from), rate, count: each, path: [["east", "west"][i]] })),
      exits: [
        { name: "west", ...end(-3) },
        { name: "east", ...end(length) },
      ],
    },
  };
}

export const STEP = { rise: 0.17, run: 0.3 };

/** Steps that climb towards +X from `x`, each a box from the floor. */
export function stairs(x, z0, z1, count) {
  const { rise, run } = STEP;
  return Array.from({ length: count }, (_, i) => block([x + i * run, z0, x + (i + 1) * run, z1], (i + 1) * rise));
}

const BUILDING = [-20, -20, 20, 20];
const PLANTERS = [-30, -10, 10, 30].flatMap((x) => [-32, 32].map((z) => [x - 1.5, z - 0.75, x + 1.5, z + 0.75]));

/** A city block: a pavement round a building, with planters, and steps up to a terrace. */
export function blockScene(count, seconds, preRoll = undefined) {
  return {
    seconds,
    set: [
      slab([-42, -42, 42, 42]),
      block(BUILDING, 30),
      ...stairs(-29.8, -4, 4, 6),
      block([-28, -12, -20, 12], 6 * STEP.rise),
      ...PLANTERS.map((planter) => block(planter, 0.6)),
    ],
    fields: { count, area: { size: [84, 84] }, groups: {}, preRoll },
  };
}

/** Metres a second between a track's points. */
export const speedsOf = (track) => track.slice(1).map((to, i) => apart(to, track[i]) / (to.time - track[i].time));
