import { makeFrame, selectAgents, selectRows } from "@crowdfarm/crowd";
import { addScaled, subtract, type Vec3, vec3At } from "@crowdfarm/geometry";
import { drawAgents } from "../agents.ts";
import { bodyOf } from "../body.ts";
import { withStrides } from "../carrots/strides.ts";
import { gaitsOf } from "../locomotion.ts";
import { warnOfSliding } from "../locomotions.ts";
import { drawFrom } from "../random.ts";
import { Reel } from "../reel.ts";
import { areaRegion } from "../regions/area.ts";
import type { Solver, SolverInput } from "../solver.ts";
import { trianglesOf } from "../walk/terrain/triangles.ts";
import { Chase } from "./chase.ts";
import { courseOf } from "./current.ts";
import type { FloodParams } from "./plan.ts";
import { polish, reelFor, type Takes } from "./polish.ts";
import { replay } from "./replay.ts";
import { columnsOf } from "./slots.ts";
import type { SupplySettings } from "./supply.ts";
import { Walls } from "./walls.ts";

/** In spacings: the edge of the cube of fluid that each agent stands for, and the radius of its ball. */
const PITCH = 1.1;
const RADIUS = 0.4;
/** The default spacing, against the edge of a cube as large as the box round the largest character. */
const SPACING = 0.5;
/** Metres a second, for characters with no gait. */
const SLIDING = 5;
/** In reaches of the smoothing: how much of the pre-roll is polished too. */
const LEAD_IN = 2;
/** Metres over a place within which the set covers it. */
const HEADROOM = 1000;
const FAR = Number.POSITIVE_INFINITY;

/** Agents that follow the grains of a fluid through the set. */
export const flood: Solver<FloodParams> = async (input) => {
  const { params, first, last, fps, warn } = input;
  const settings = settingsOf(input);
  warnOfSliding(input.cast, warn);
  const reach = params.smoothing * fps;
  const from = Math.max(settings.start, first - 1 - Math.ceil(LEAD_IN * reach));
  const { takes, entries } = record(input, settings, from);
  polish(takes, entries, reach, settings, input.spool);
  replay(takes, entries, fps, settings);

  const born = entries.map((entry) => Math.max(first, from + entry));
  const rows = [...born.keys()].filter((agent) => born[agent] <= last);
  const newborn = rows.filter((agent) => from + entries[agent] >= first).sort((a, b) => entries[a] - entries[b]);
  for (const agent of newborn) leadIn(takes, entries[agent], agent, settings.walls);
  if (rows.length < params.count) {
    warn(
      `only ${rows.length} of ${params.count} agents found room by frame ${last}, since the flood backs up over its sources. Give it a way out, or use a smaller count or spacing`,
    );
  }
  const agents = selectAgents({ ...drawAgents(input, Float64Array.from(born.keys()), 1), born }, rows);
  const state = makeFrame(agents);
  const frameAt = (frame: number) => {
    return {
      ...state,
      positions: selectRows(takes.positions.at(frame - from), rows, params.count),
      orientations: selectRows(takes.orientations.at(frame - from), rows, params.count),
    };
  };
  return withStrides({ agents, frameAt }, input, false);
};

/** The chase on every frame from one on, and the first of those takes that each agent is in. */
function record(input: SolverInput<FloodParams>, settings: SupplySettings, from: number) {
  const chase = new Chase(input, settings);
  const { absent, centres, orientations } = chase.throng;
  const entries = new Float64Array(input.params.count);
  const takes: Takes = {
    positions: new Reel(input.spool),
    orientations: reelFor(input.params.smoothing * input.fps, input.spool),
  };
  for (let frame = settings.start; frame <= input.last + 1; frame++) {
    chase.step(frame, frame <= input.last);
    if (frame < from) continue;
    takes.positions.push(Float32Array.from(centres));
    takes.orientations.push(Float32Array.from(orientations));
    for (let agent = 0; agent < entries.length; agent++) entries[agent] += absent[agent];
  }
  return { takes, entries };
}

/** Puts an agent on its way on the frame before its birth, for motion blur. */
function leadIn({ positions, orientations }: Takes, entry: number, agent: number, walls: Walls): void {
  const place = vec3At(positions.at(entry), 3 * agent);
  const back = subtract(place, vec3At(positions.at(entry + 1), 3 * agent));
  const [places, turns] = [positions.at(entry - 1), orientations.at(entry - 1)];
  places.set(addScaled(place, back, walls.cast(...place, ...back) < 1 ? 0 : 1), 3 * agent);
  turns.set(orientations.at(entry).subarray(4 * agent, 4 * agent + 4), 4 * agent);
  positions.set(entry - 1, places);
  orientations.set(entry - 1, turns);
}

function settingsOf(input: SolverInput<FloodParams>): SupplySettings {
  const { params, cast, first, fps } = input;
  const sizes = () =>
    cast.map(bodyOf).map(({ length, halfWidth, height }) => Math.cbrt(2 * halfWidth * length * height));
  const spacing = params.spacing ?? SPACING * drawFrom(params.scale, 1) * Math.max(...sizes());
  const fastest = Math.max(...cast.map(({ clips }) => gaitsOf(clips).at(-1)?.gait.speed ?? 0));
  const speed = params.speed ?? (fastest * drawFrom(params.scale, 0.5) || SLIDING);
  const pitch = PITCH * spacing;
  const columns = params.area ? columnsOf(areaRegion(params.area, input), pitch) : [];
  const triangles = trianglesOf(params.obstacles?.map(input.setPiece) ?? input.set, {
    low: [-FAR, -FAR],
    high: [FAR, FAR],
  });
  const starts = [...columns, ...params.sources.map(({ position }) => position)].flat();
  const lowest = (points: number[]) =>
    points.reduce((low, value, i) => (i % 3 === 1 ? Math.min(low, value) : low), FAR);
  const bottom = lowest(triangles);
  const walls = Walls.of(triangles, Math.min(bottom, lowest(starts)));
  const isBuried = ([x, y, z]: Vec3) => y < bottom && walls.cast(x, y, z, 0, HEADROOM, 0) < 1;
  const buried = params.sources.flatMap(({ position }, i) => (isBuried(position) ? `sources[${i}]` : []));
  if (columns.length > 0 && columns.every(isBuried)) buried.push("the area");
  for (const field of buried)
    input.warn(`${field} lies below all of the set, so the flood runs underneath it. Raise it to the ground`);
  return {
    walls,
    pitch,
    radius: RADIUS * spacing,
    spacing,
    speed,
    columns,
    start: first - 1 - Math.round(params.preRoll * fps),
    course: courseOf(
      (params.curves ?? []).flatMap((name) => input.curves(name)),
      params.goal,
      speed,
      pitch,
    ),
  };
}
