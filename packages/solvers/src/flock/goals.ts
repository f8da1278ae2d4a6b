import { InputError, quote } from "@crowdfarm/common";
import { keysAround, lerp, type Vec3, vec3At } from "@crowdfarm/geometry";
import { lengthOf, pathOf, pointIndex } from "../path.ts";
import type { Region } from "../regions/shape.ts";
import type { SolverInput } from "../solver.ts";
import type { Members, Settings } from "../steering/members.ts";
import type { Skyline } from "../steering/skyline.ts";
import type { Swarm } from "../steering/swarm.ts";
import type { FlockParams } from "./plan.ts";

/** Writes where an agent is heading now, and says whether it is to stop there. */
export type Goal = (agent: number, swarm: Swarm, out: Float64Array) => boolean;

export interface World {
  input: SolverInput<FlockParams>;
  members: Members;
  settings: Settings;
  skyline: Skyline;
}

/** Seconds of travel by which an agent aims ahead on a curve. */
const LEAD = 1.5;
/** A wandering flock is given this many times the straight way to each place. */
const PATIENCE = 1.1;
const PLACE_TRIES = 200;

/** Whether a place is in a building. On the ground, a goal's own height does not count. */
export function isIndoors({ skyline, settings }: World, [x, y, z]: Vec3): boolean {
  return skyline.distance(x, settings.isOnGround ? settings.groundAt(x, z) + 0.1 : y, z) < 0;
}

/** A point that moves in straight lines between keys. */
export function keyedGoal(world: World, field: string, keys: { frame: number; position: Vec3 }[]): Goal {
  const inside = keys.find(({ position }) => isIndoors(world, position));
  if (inside) {
    throw new InputError(
      `${field} at [${inside.position.join(", ")}] is inside a building's hull, where no agent can go. Move it out`,
    );
  }
  const { first, last, fps, params, warn } = world.input;
  if (keys.length > 1 && (keys[0].frame >= last || keys[keys.length - 1].frame <= first - params.preRoll * fps))
    warn(`${field} stays where it is, since its keys lie outside the simulated frames, ${first} to ${last}`);
  const place = new Float64Array(3);
  let clock = -1;
  return (_, swarm, out) => {
    if (swarm.clock !== clock) {
      clock = swarm.clock;
      // The step to the frame before the first follows the pre-roll.
      const [from, to, t] = keysAround(keys, first - 2 + (clock - params.preRoll) * fps);
      for (let axis = 0; axis < 3; axis++) place[axis] = lerp(from.position[axis], to.position[axis], t);
    }
    out.set(place);
    return true;
  };
}

/** Each agent joins the nearest line where it is nearest, and chases a point that keeps ahead of it. */
export function curveGoal(world: World, field: string, name: string, agents: number[], width: number): Goal {
  const { positions, cruise } = world.members;
  const upright = world.settings.isOnGround ? 0 : 1;
  const lines = world.input.curves(name).map((curve) => {
    const length = lengthOf(curve);
    if (length < 1e-3)
      throw new InputError(`the curve ${quote(name)} of ${field} has no length. For a point, use position`);
    const path = pathOf(curve, 0, Math.max(length / 2000, Math.min(length / 32, world.settings.spacing)));
    const isBlocked = Array.from({ length: path.last + 1 }, (_, i) => isIndoors(world, vec3At(path.points, 3 * i)));
    if (path.closed ? isBlocked.every(Boolean) : isBlocked[path.last]) {
      throw new InputError(
        `the curve ${quote(name)} of ${field} ends inside a building's hull, where no agent can go. Move it out`,
      );
    }
    return { path, isBlocked };
  });
  const squareTo = (agent: number, points: Float64Array, point: number) =>
    (points[3 * point] - positions[3 * agent]) ** 2 +
    upright * (points[3 * point + 1] - positions[3 * agent + 1]) ** 2 +
    (points[3 * point + 2] - positions[3 * agent + 2]) ** 2;

  const [lineOf, pointOf] = [new Int32Array(cruise.length), new Int32Array(cruise.length)];
  for (const agent of agents) {
    let least = Number.POSITIVE_INFINITY;
    lines.forEach(({ path }, line) => {
      for (let point = 0; point <= path.last; point++) {
        const square = squareTo(agent, path.points, point);
        if (square < least) [least, lineOf[agent], pointOf[agent]] = [square, line, point];
      }
    });
  }
  return (agent, _, out) => {
    const { path, isBlocked } = lines[lineOf[agent]];
    const lead = width + LEAD * cruise[agent];
    let point = pointOf[agent];
    // A loop that is smaller than the lead is never done with.
    for (let steps = 0; steps < path.last / 4; steps++) {
      if (!isBlocked[point] && squareTo(agent, path.points, point) > lead * lead) break;
      point = pointIndex(path, point + 1);
    }
    pointOf[agent] = point;
    for (let axis = 0; axis < 3; axis++) out[axis] = path.points[3 * point + axis];
    return !path.closed && point === path.last;
  };
}

/** For a flock with no goal: one random place in its area after another. */
export function wanderingGoal(world: World, region: Region): Goal {
  const { input, settings, members } = world;
  const placeOf = input.random("wander");
  const pace = members.cruise.reduce((sum, speed) => sum + speed, 0) / members.cruise.length;
  let place = vec3At(members.positions, 0);
  let [draws, deadline] = [0, 0];
  return (_, { clock }, out) => {
    for (let tries = 0; clock >= deadline; tries++) {
      const [x, z] = [0, 1].map((axis) => lerp(region.low[axis], region.high[axis], placeOf(0, draws++)));
      const next: Vec3 = [x, region.heightAt(x, z) + lerp(...settings.altitude, placeOf(0, draws++)), z];
      const isFree = !Number.isNaN(next[1]) && !isIndoors(world, next);
      if (!isFree && tries < PLACE_TRIES) continue;
      deadline = clock + settings.foresight + (PATIENCE * Math.hypot(x - place[0], z - place[2])) / pace;
      if (isFree) place = next;
    }
    out.set(place);
    return true;
  };
}
