import type { Random } from "@crowdfarm/common";
import { clamp, lerp } from "@crowdfarm/geometry";
import { PERSISTENCE, type Senses } from "../steering/senses.ts";
import { type Skyline, WALL } from "../steering/skyline.ts";
import type { Steer, Swarm } from "../steering/swarm.ts";
import { type Home, placeBeside } from "./homes.ts";

/** Flyers fall in with those beside them, as fish do. */
const ALIGNMENT = 0.6;
const COHESION = 0.3;
/** A goal is given up after this many times the straight flight to it. */
const PATIENCE = 2;
/** A new goal is at most this many times as far up or down as it is away. */
const STEEPEST = 0.35;
const GOAL_TRIES = 8;
/** A plane whose normal is less level than this is a roof, and has no contour. */
const LEAST_UPRIGHT = 0.2;

/** Level flyers trace the nearest wall. The others fly from one random goal near their home to the next. */
export function pilots(homes: Home[], ids: Float64Array, skyline: Skyline, range: number, random: Random): Steer {
  const goalOf = random("goal");
  const goals = new Float64Array(3 * ids.length);
  const deadlines = new Float64Array(ids.length);
  const draws = new Uint32Array(ids.length);

  function chooseGoal(agent: number, { positions, radii, cruise, settings, clock }: Swarm): void {
    const home = homes[agent];
    const at = 3 * agent;
    const draw = () => goalOf(ids[agent], draws[agent]++);
    const clearance = radii[agent] + settings.clearance;
    const climb = STEEPEST * (home.radius + range);
    const y = clamp(positions[at + 1], home.low, home.high);
    let distance = 0;
    for (let tries = 0; tries < GOAL_TRIES; tries++) {
      const height = lerp(Math.max(home.low, y - climb), Math.min(home.high, y + climb), draw());
      placeBeside(home, 2 * Math.PI * draw(), height, clearance + range * draw(), goals, at);
      distance = Math.hypot(goals[at] - positions[at], goals[at + 2] - positions[at + 2]);
      const isFar = distance > 2 * settings.foresight * cruise[agent];
      if (isFar && skyline.distance(goals[at], goals[at + 1], goals[at + 2]) >= clearance) break;
    }
    deadlines[agent] = clock + settings.foresight + (PATIENCE * distance) / cruise[agent];
  }

  function seek(senses: Senses, swarm: Swarm): void {
    const { agent } = senses;
    const { positions, cruise, settings } = swarm;
    const at = 3 * agent;
    if (swarm.clock >= deadlines[agent]) chooseGoal(agent, swarm);
    senses.wish(goals[at] - positions[at], goals[at + 1] - positions[at + 1], goals[at + 2] - positions[at + 2]);
    // Any nearer, and the goal could lie inside the flyer's turning circle.
    if (senses.speed < settings.foresight * cruise[agent])
      deadlines[agent] = Math.min(deadlines[agent], swarm.clock + 0.25);
    senses.setSpeed(1);
    senses.school(ALIGNMENT, COHESION);
    senses.setSpeed(cruise[agent]);
    senses.skirt(PERSISTENCE);
  }

  /** Along a contour of the smooth least distance to the walls, which rounds the nooks between buildings. */
  function follow(senses: Senses, { positions, radii, cruise, settings }: Swarm): void {
    const { agent, walls } = senses;
    const softness = (0.5 * cruise[agent]) / settings.fastestTurn;
    let weights = 0;
    let x = 0;
    let z = 0;
    for (let at = 0; at < WALL * senses.wallCount; at += WALL) {
      if (walls[at] ** 2 + walls[at + 2] ** 2 < LEAST_UPRIGHT ** 2) continue;
      const weight = Math.exp(clamp((radii[agent] + settings.clearance - walls[at + 3]) / softness, -50, 50));
      weights += weight;
      x += weight * walls[at];
      z += weight * walls[at + 2];
    }
    if (weights === 0) senses.wish(homes[agent].x - positions[3 * agent], 0, homes[agent].z - positions[3 * agent + 2]);
    else {
      // All go round one way, so that they never meet head on.
      senses.wish(z, 0, -x);
      senses.add(x, 0, z, (softness * Math.log(weights)) / (0.5 * settings.foresight * cruise[agent]));
    }
    senses.setSpeed(cruise[agent]);
  }

  return (senses, swarm) => (swarm.isLevel[senses.agent] ? follow(senses, swarm) : seek(senses, swarm));
}
