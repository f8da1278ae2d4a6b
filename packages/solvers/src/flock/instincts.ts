import { smoothstep } from "@crowdfarm/geometry";
import { PERSISTENCE, type Senses } from "../steering/senses.ts";
import type { Steer, Swarm } from "../steering/swarm.ts";
import type { Detour } from "./detour.ts";
import type { Goal } from "./goals.ts";
import type { FlockParams } from "./plan.ts";

/** A goal, and the radius of the ground that those who share it would cover. */
export interface Band {
  goal: Goal;
  radius: number;
}

/** Seconds of travel over which a herd slows before its goal. */
const ARRIVAL = 1.5;
/** How far an agent takes on its neighbours' cruising speed, at an alignment of 1 or more. */
const PACE_MATCHING = 0.8;
/** The cosine of the angle from the goal within which another is in the way. */
const IN_THE_WAY = 0.75;
const FEELERS = 8;
/** Rise over run. Anything steeper is a cliff. */
const STEEPEST = 1.2;

/** Reynolds's alignment and cohesion, with a goal. Separation is the swarm's own. */
export function instincts(bands: Band[], { alignment, cohesion }: FlockParams, detour?: Detour): Steer {
  const target = new Float64Array(3);
  return (senses, swarm) => {
    const { agent, others, otherCount } = senses;
    const { positions, cruise, settings } = swarm;
    const { goal, radius } = bands[agent];
    const stops = goal(agent, swarm, target) && settings.isOnGround;
    const rise = settings.isOnGround ? 0 : target[1] - positions[3 * agent + 1];
    senses.wish(target[0] - positions[3 * agent], rise, target[2] - positions[3 * agent + 2]);
    const distance = senses.speed;
    detour?.(senses, swarm);
    // Birds cannot stop, so near a goal they keep to each other, overshoot it and wheel.
    senses.setSpeed(settings.isOnGround ? 1 : smoothstep(0, radius + ARRIVAL * cruise[agent], distance) + 1e-3);
    senses.school(alignment, cohesion);
    if (settings.isOnGround) {
      senses.y = 0;
      shunEdges(senses, swarm);
    }

    let pace = cruise[agent];
    for (let i = 0; i < otherCount; i++) {
      pace += (PACE_MATCHING * Math.min(1, alignment) * (cruise[others[i]] - cruise[agent])) / otherCount;
    }
    const arrival = ARRIVAL * cruise[agent];
    if (stops) pace *= smoothstep(0, arrival, distance);
    if (stops && distance < arrival) pace = Math.min(pace, paceAhead(senses, swarm, target));
    senses.setSpeed(pace);
    senses.skirt(PERSISTENCE);
  };
}

/** The speed of the slowest who is close by and in the way, so that late comers do not press into a herd at rest. */
function paceAhead({ agent, others, otherCount }: Senses, { positions, helm, settings }: Swarm, target: Float64Array) {
  const tx = target[0] - positions[3 * agent];
  const tz = target[2] - positions[3 * agent + 2];
  let pace = Number.POSITIVE_INFINITY;
  for (let i = 0; i < otherCount; i++) {
    const dx = positions[3 * others[i]] - positions[3 * agent];
    const dz = positions[3 * others[i] + 2] - positions[3 * agent + 2];
    const distance = Math.sqrt(dx * dx + dz * dz);
    if (dx * tx + dz * tz < IN_THE_WAY * distance * Math.sqrt(tx * tx + tz * tz)) continue;
    pace = Math.min(pace, helm.speeds[others[i]] + Math.max(0, distance - 1.2 * settings.spacing) / settings.foresight);
  }
  return pace;
}

/** Turns a wish along the edge of the ground, or of a cliff. */
function shunEdges(senses: Senses, { positions, forwards, girths, cruise, settings }: Swarm): void {
  const at = 3 * senses.agent;
  const reach = girths[senses.agent] + 0.5 * settings.foresight * cruise[senses.agent];
  const { groundAt } = settings;
  senses.setSpeed(1);
  if (
    isFirm(groundAt, positions, at, senses.x, senses.z, reach) &&
    isFirm(groundAt, positions, at, forwards[at], forwards[at + 2], reach)
  )
    return;
  let x = 0;
  let z = 0;
  for (let feeler = 0; feeler < FEELERS; feeler++) {
    const dx = Math.sin((2 * Math.PI * feeler) / FEELERS);
    const dz = Math.cos((2 * Math.PI * feeler) / FEELERS);
    if (isFirm(groundAt, positions, at, dx, dz, reach)) continue;
    x -= dx;
    z -= dz;
  }
  senses.add(forwards[at], 0, forwards[at + 2], 1);
  const inward = Math.sqrt(x * x + z * z) || 1;
  senses.add(x, 0, z, (0.3 + Math.max(0, -(senses.x * x + senses.z * z) / inward)) / inward);
}

function isFirm(
  groundAt: (x: number, z: number) => number,
  positions: Float64Array,
  at: number,
  dx: number,
  dz: number,
  reach: number,
) {
  const height = groundAt(positions[at] + reach * dx, positions[at + 2] + reach * dz);
  return Math.abs(height - positions[at + 1]) <= STEEPEST * reach;
}
