import type { Random } from "@crowdfarm/common";
import { clamp, lerp } from "@crowdfarm/geometry";
import type { Senses } from "../steering/senses.ts";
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
  const [goalOf, handOf] = ["goal", "hand"].map(random);
  const goals = new Float64Array(3 * ids.length);
  const deadlines = new Float64Array(ids.length);
  const draws = new Uint32Array(ids.length);
  const hands = Int8Array.from(ids, (id) => (handOf(id) < 0.5 ? 1 : -1));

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
  }

  function follow(senses: Senses, { positions, radii, cruise, settings }: Swarm): void {
    const { agent, walls } = senses;
    let nearest = -1;
    for (let at = 0; at < WALL * senses.wallCount; at += WALL) {
      const isUpright = walls[at] ** 2 + walls[at + 2] ** 2 > LEAST_UPRIGHT ** 2;
      if (isUpright && (nearest < 0 || walls[at + 3] < walls[nearest + 3])) nearest = at;
    }
    if (nearest < 0) {
      senses.wish(homes[agent].x - positions[3 * agent], 0, homes[agent].z - positions[3 * agent + 2]);
      return;
    }
    const astray =
      (walls[nearest + 3] - radii[agent] - settings.clearance) / (0.5 * settings.foresight * cruise[agent]);
    senses.wish(hands[agent] * walls[nearest + 2], 0, -hands[agent] * walls[nearest]);
    senses.add(walls[nearest], 0, walls[nearest + 2], -astray);
  }

  return (senses, swarm) => {
    if (swarm.isLevel[senses.agent]) follow(senses, swarm);
    else seek(senses, swarm);
    senses.setSpeed(swarm.cruise[senses.agent]);
  };
}
