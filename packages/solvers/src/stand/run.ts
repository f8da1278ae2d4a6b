import { restSize } from "@crowdfarm/character";
import { makeFrame } from "@crowdfarm/crowd";
import { DEGREES } from "@crowdfarm/geometry";
import { drawAgents, setHeading } from "../agents.ts";
import { looping } from "../looping.ts";
import { drawFrom } from "../random.ts";
import type { Solver, SolverInput } from "../solver.ts";
import { bandRegion } from "./band.ts";
import { groundRegion } from "./ground.ts";
import type { StandParams } from "./plan.ts";
import { type Spacing, scatter } from "./scatter.ts";
import { type Region, shapeRegion } from "./shape.ts";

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
  state.positions = scatter(standingRegion(input), params.count, spacingOf(input), random("position"));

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

function standingRegion({ params: { area }, setPiece, curves }: SolverInput<StandParams>): Region {
  const ground = area.ground === undefined ? undefined : groundRegion(setPiece(area.ground));
  const band = area.along === undefined ? undefined : bandRegion(curves(area.along), area.width ?? 0);
  const required = [band, shapeRegion(area), ground].filter((region) => region !== undefined);
  const excluded = area.exclude.flatMap((shape) => shapeRegion(shape) ?? []);
  const corner = (pick: (...values: number[]) => number, end: "low" | "high"): [number, number] => [
    pick(...required.map((region) => region[end][0])),
    pick(...required.map((region) => region[end][1])),
  ];
  return {
    low: corner(Math.max, "low"),
    high: corner(Math.min, "high"),
    heightAt(x, z) {
      const covers = (region: Region) => !Number.isNaN(region.heightAt(x, z));
      return required.every((region) => region === ground || covers(region)) && !excluded.some(covers)
        ? (ground ?? required[0]).heightAt(x, z)
        : Number.NaN;
    },
  };
}

function spacingOf({ params: { spacing, scale }, cast }: SolverInput<StandParams>): Spacing {
  if (spacing !== undefined) return { wanted: spacing, least: spacing };
  const height = Math.max(...cast.map(({ model }) => restSize(model)[1])) * drawFrom(scale, 0.5);
  return { wanted: WANTED_SPACING * height, least: LEAST_SPACING * height };
}
