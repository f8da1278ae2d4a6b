import { makeFrame } from "@crowdfarm/crowd";
import { type Floats, lerp } from "@crowdfarm/geometry";
import { drawAgents } from "../agents.ts";
import { APPROACH_PLACES, makeApproaches } from "../approaches.ts";
import { setAttitude } from "../attitude.ts";
import { LOCOMOTION_STACK_DEPTH } from "../locomotion.ts";
import { locomotionsOf } from "../locomotions.ts";
import { TOW } from "../moving-fields.ts";
import { type Path, pointAt } from "../path.ts";
import type { Solver, SolverInput } from "../solver.ts";
import { dealVehicles } from "./fill.ts";
import { Fleet, IDS_A_LANE, type Vehicle, WHEELBASE } from "./fleet.ts";
import { lanesOf } from "./lanes.ts";
import type { TrafficParams } from "./plan.ts";
import { Roads } from "./roads.ts";
import { routesOf } from "./routes.ts";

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
  /** By lane, then by place in the lane's order. */
  const agentOf = routes.map((): number[] => []);
  ids.forEach((id, agent) => {
    agentOf[Math.floor(id / IDS_A_LANE)][id % IDS_A_LANE] = agent;
  });

  const roads = start();
  const locomotions = locomotionsOf(input, agents);
  const state = makeFrame(agents);
  const axles = new Float64Array(6);
  const lastNoses = new Float64Array(ids.length).fill(Number.NaN);

  /** Writes where a vehicle's origin is when its axles are on its lane, and leaves those in `axles`. */
  function originAt(lane: Path, { bodyLength, character, scale }: Vehicle, nose: number, out: Floats, at: number) {
    pointAt(lane, nose - (bodyLength * (1 + WHEELBASE)) / 2, axles, 0);
    pointAt(lane, nose - (bodyLength * (1 - WHEELBASE)) / 2, axles, 3);
    const wheelbase = Math.sqrt((axles[3] - axles[0]) ** 2 + (axles[4] - axles[1]) ** 2 + (axles[5] - axles[2]) ** 2);
    const toOrigin = 0.5 - (scale * fleet.bodies[character].middle) / (wheelbase || 1);
    for (let axis = 0; axis < 3; axis++) out[at + axis] = lerp(axles[axis], axles[3 + axis], toOrigin);
  }

  const approaches = makeApproaches(ids.length);
  agents.approaches = approaches;
  roads.queues.forEach(({ vehicles, noses, left, route }, lane) => {
    vehicles.forEach((vehicle, i) => {
      const agent = agentOf[lane][left + i];
      if (agent === undefined) return;
      for (let place = 0; place < APPROACH_PLACES; place++) {
        const nose = noses[i] - place * APPROACH_STEP * vehicle.bodyLength;
        originAt(route.lane, vehicle, nose, approaches, 3 * (agent * APPROACH_PLACES + place));
      }
    });
  });

  /** Seats the vehicles of a lane by their axles, from the one at `from` backwards. */
  function seat(lane: number, from: number): void {
    const { vehicles, noses, speeds, left, route } = roads.queues[lane];
    for (let i = from; i < vehicles.length; i++) {
      const agent = agentOf[lane][left + i];
      if (agent === undefined) continue;
      const { scale } = vehicles[i];
      originAt(route.lane, vehicles[i], noses[i], state.positions, 3 * agent);
      const dx = axles[3] - axles[0];
      const dy = axles[4] - axles[1];
      const dz = axles[5] - axles[2];
      const run = Math.sqrt(dx * dx + dz * dz);
      setAttitude(state, agent, Math.atan2(dx, dz), Math.atan2(dy, run), 0);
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
      for (let lane = 0; lane < routes.length; lane++) seat(lane, 0);
      roads.turnOver();
      for (let lane = 0; lane < routes.length; lane++) seat(lane, entered[lane] - roads.queues[lane].left);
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
