import { makeFrame } from "@crowdfarm/crowd";
import { drawAgents } from "../agents.ts";
import { APPROACH_PLACES, makeApproaches } from "../approaches.ts";
import { LOCOMOTION_STACK_DEPTH } from "../locomotion.ts";
import { locomotionsOf } from "../locomotions.ts";
import { TOW } from "../moving-fields.ts";
import type { Solver, SolverInput } from "../solver.ts";
import { dealVehicles } from "./fill.ts";
import { Fleet, IDS_A_LANE, type Vehicle } from "./fleet.ts";
import { lanesOf } from "./lanes.ts";
import type { TrafficParams } from "./plan.ts";
import { Roads } from "./roads.ts";
import { routesOf } from "./routes.ts";
import { Seating } from "./seating.ts";

type Input = SolverInput<TrafficParams>;

/** The share of a vehicle's length between the places of its approach. */
const APPROACH_STEP = 0.25;

interface Life {
  vehicle: Vehicle;
  born: number;
  dies: number;
}

/** Vehicles that follow each other along lanes, and give way where those meet. */
export const traffic: Solver<TrafficParams> = async (input) => {
  const { params, random, fps } = input;
  const fleet = new Fleet(input);
  const routes = routesOf(lanesOf(input, fleet), fleet, params.gap, input.warn);
  const firstVehicles = dealVehicles(routes, fleet, params, random("share"));
  const start = () => new Roads(input, fleet, routes, firstVehicles);

  // A cache lists its agents before its frames, so open lanes are driven twice.
  const lives = routes.every(({ lane }) => lane.closed)
    ? firstVehicles.flat().map((vehicle) => ({ vehicle, born: input.first, dies: input.last }))
    : livesOn(start(), input);
  const ids = Float64Array.from(lives, ({ vehicle }) => vehicle.id);
  const characters = lives.map(({ vehicle }) => vehicle.character);
  const agents = drawAgents(input, ids, LOCOMOTION_STACK_DEPTH, characters);
  agents.scale.set(lives.map(({ vehicle }) => vehicle.scale));
  agents.born.set(lives.map(({ born }) => born));
  agents.dies.set(lives.map(({ dies }) => dies));
  agents.attributes.push({ name: "lane", values: ids.map((id) => Math.floor(id / IDS_A_LANE)) });
  const tows = Float64Array.from(lives, ({ vehicle }) => vehicle.length - vehicle.bodyLength);
  if (tows.some((tow) => tow > 0)) agents.attributes.push({ name: TOW, values: tows });

  const roads = start();
  const seating = new Seating(
    roads,
    fleet,
    lives.map(({ vehicle }) => vehicle),
  );
  const state = makeFrame(agents);
  const approaches = makeApproaches(ids.length);
  agents.approaches = approaches;
  const there = routes.flatMap((_, lane) => [...seating.rowsOn(lane)]).filter((agent) => agent < ids.length);
  for (let place = 0; place < APPROACH_PLACES; place++) {
    for (const lane of routes.keys()) seating.seat(lane, 0, place * APPROACH_STEP);
    seating.write(state);
    for (const agent of there)
      for (let axis = 0; axis < 3; axis++)
        approaches[3 * (agent * APPROACH_PLACES + place) + axis] = state.positions[3 * agent + axis];
  }

  const locomotions = input.cast.some(({ clips }) => clips.length > 0) ? locomotionsOf(input, agents) : undefined;
  const lastNoses = new Float64Array(ids.length).fill(Number.NaN);

  /** Seats and animates the vehicles of a lane, from the one at `from` backwards. */
  function show(lane: number, from: number): void {
    seating.seat(lane, from);
    if (!locomotions) return;
    const { noses, speeds } = roads.queues[lane];
    const rows = seating.rowsOn(lane, from);
    for (let i = from; i < from + rows.length; i++) {
      const agent = rows[i - from];
      if (agent === ids.length) continue;
      const scale = agents.scale[agent];
      locomotions[agent].step(1 / fps, (noses[i] - lastNoses[agent] || 0) / scale, speeds[i] / scale, state, agent);
      lastNoses[agent] = noses[i];
    }
  }

  return {
    agents,
    frameAt() {
      roads.drive(1 / fps);
      // Those who leave and those who enter both have a state on this frame, for motion blur.
      const entered = roads.queues.map(({ left, vehicles }) => left + vehicles.length);
      for (let lane = 0; lane < routes.length; lane++) show(lane, 0);
      roads.turnOver();
      roads.queues.forEach(({ left, vehicles }, lane) => {
        if (left + vehicles.length > entered[lane]) show(lane, entered[lane] - left);
      });
      seating.write(state);
      return state;
    },
  };
};

/** A vehicle lives while all of it is on its lane. */
function livesOn(roads: Roads, { first, last, fps }: Input): Life[] {
  const lives = roads.queues.map((): Life[] => []);
  for (let frame = first - 1; frame <= last; frame++) {
    roads.drive(1 / fps);
    roads.queues.forEach(({ vehicles, noses, lengths, left, route: { lane } }, number) => {
      for (let i = 0; frame >= first && i < vehicles.length; i++) {
        if (!lane.closed && (noses[i] < lengths[i] || noses[i] > lane.length)) continue;
        lives[number][left + i] ??= { vehicle: vehicles[i], born: frame, dies: frame };
        lives[number][left + i].dies = frame;
      }
    });
    roads.turnOver();
  }
  return lives.flat();
}
