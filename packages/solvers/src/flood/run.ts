import { makeFrame, selectAgents, selectRows } from "@crowdfarm/crowd";
import { drawAgents } from "../agents.ts";
import { bodyOf } from "../body.ts";
import { withStrides } from "../carrots/strides.ts";
import { gaitsOf } from "../locomotion.ts";
import { warnOfSliding } from "../locomotions.ts";
import { drawFrom } from "../random.ts";
import { areaRegion } from "../regions/area.ts";
import type { Solver, SolverInput } from "../solver.ts";
import { trianglesOf } from "../walk/terrain/triangles.ts";
import { Chase } from "./chase.ts";
import { courseOf } from "./current.ts";
import type { FloodParams } from "./plan.ts";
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
const FAR = Number.POSITIVE_INFINITY;

/** Agents that follow the grains of a fluid through the set. */
export const flood: Solver<FloodParams> = async (input) => {
  const { params, first, last, fps, warn } = input;
  const settings = settingsOf(input);
  const chase = new Chase(input, settings);
  const { absent, isNew, origins, orientations } = chase.throng;
  warnOfSliding(input.cast, warn);

  // Who finds room, and when, is known only at the end. So every frame is kept.
  const born = new Float64Array(params.count).fill(first);
  const frames: { positions: Float32Array; orientations: Float32Array }[] = [];
  for (let frame = settings.start; frame <= last + 1; frame++) {
    chase.step(frame, frame <= last);
    if (frame < first - 1) continue;
    const before = frames.at(-1);
    frames.push({ positions: Float32Array.from(origins), orientations: Float32Array.from(orientations) });
    for (let agent = 0, at = 0; before && agent < params.count; agent++, at += 3) {
      if (!isNew[agent] || absent[agent]) continue;
      born[agent] = frame;
      const [x, y, z] = origins.subarray(at, at + 3);
      const [dx, dy, dz] = chase.velocities.subarray(at, at + 3).map((speed) => -speed / fps);
      const share = settings.walls.cast(x, y, z, dx, dy, dz) < 1 ? 0 : 1;
      before.positions.set([x + share * dx, y + share * dy, z + share * dz], at);
      before.orientations.set(orientations.subarray(4 * agent, 4 * agent + 4), 4 * agent);
    }
  }

  const rows = [...absent.keys()].filter((agent) => !absent[agent]);
  if (rows.length < params.count) {
    warn(
      `only ${rows.length} of ${params.count} agents found room by frame ${last}, since the flood backs up over its sources. Give it a way out, or use a smaller count or spacing`,
    );
  }
  const agents = selectAgents({ ...drawAgents(input, Float64Array.from(absent.keys()), 1), born }, rows);
  const state = makeFrame(agents);
  const frameAt = (frame: number) => {
    const { positions, orientations } = frames[frame - first + 1];
    return {
      ...state,
      positions: selectRows(positions, rows, params.count),
      orientations: selectRows(orientations, rows, params.count),
    };
  };
  return withStrides({ agents, frameAt }, input, false);
};

function settingsOf(input: SolverInput<FloodParams>): SupplySettings {
  const { params, cast, first, fps } = input;
  const sizes = () =>
    cast.map(bodyOf).map(({ length, halfWidth, height }) => Math.cbrt(2 * halfWidth * length * height));
  const spacing = params.spacing ?? SPACING * drawFrom(params.scale, 1) * Math.max(...sizes());
  const fastest = Math.max(...cast.map(({ clips }) => gaitsOf(clips).at(-1)?.gait.speed ?? 0));
  const speed = params.speed ?? (fastest * drawFrom(params.scale, 0.5) || SLIDING);
  const pitch = PITCH * spacing;
  const columns = params.area ? columnsOf(areaRegion(params.area, input), pitch) : [];
  const triangles = trianglesOf(input.set, { low: [-FAR, -FAR], high: [FAR, FAR] });
  const starts = [...columns, ...params.sources.map(({ position }) => position)].flat();
  const lowest = (points: number[]) =>
    points.reduce((low, value, i) => (i % 3 === 1 ? Math.min(low, value) : low), FAR);
  return {
    walls: Walls.of(triangles, Math.min(lowest(triangles), lowest(starts))),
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
