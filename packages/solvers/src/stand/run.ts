import { restSize } from "@crowdfarm/character";
import { makeFrame } from "@crowdfarm/crowd";
import { DEGREES } from "@crowdfarm/geometry";
import { drawAgents, setHeading } from "../agents.ts";
import { looping } from "../looping.ts";
import { drawFrom } from "../random.ts";
import { areaRegion } from "../regions/area.ts";
import type { Solver, SolverInput } from "../solver.ts";
import type { StandParams } from "./plan.ts";
import { type Spacing, scatter } from "./scatter.ts";

/** With no spacing given, agents stand this share of the tallest character's height apart, or closer if they must. */
const WANTED_SPACING = 0.55;
const LEAST_SPACING = 0.05;

/** Agents that stay where they are scattered, each looping one clip. */
export const stand: Solver<StandParams> = async (input) => {
  const { params, random } = input;
  const agents = drawAgents(
    input,
    Float64Array.from({ length: params.count }, (_, id) => id),
    1,
  );
  const state = makeFrame(agents);
  state.positions = scatter(areaRegion(params.area, input), params.count, spacingOf(input), random("position"));

  const facingOf = random("facing");
  agents.ids.forEach((id, agent) => {
    setHeading(state, agent, heading(params, state.positions[3 * agent], state.positions[3 * agent + 2], facingOf(id)));
  });
  return looping(input, agents, state);
};

/** In radians. */
function heading({ facing, facingJitter }: StandParams, x: number, z: number, unit: number): number {
  if (facing === "random") return 2 * Math.PI * unit;
  const aim = typeof facing === "number" ? facing * DEGREES : Math.atan2(facing.target[0] - x, facing.target[2] - z);
  return aim + (2 * unit - 1) * facingJitter * DEGREES;
}

function spacingOf({ params: { spacing, scale }, cast }: SolverInput<StandParams>): Spacing {
  if (spacing !== undefined) return { wanted: spacing, least: spacing };
  const height = Math.max(...cast.map(({ model }) => restSize(model)[1])) * drawFrom(scale, 0.5);
  return { wanted: WANTED_SPACING * height, least: LEAST_SPACING * height };
}
