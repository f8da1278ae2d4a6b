import { GOLDEN_ANGLE } from "@crowdfarm/geometry";
import { type Goal, isIndoors, type World } from "./goals.ts";

/** In the herd's radii: how near its goal an agent takes a place. */
const NEAR = 2.5;
/** An agent chooses among this many times the root of the herd's number, which is about one row. */
const CHOICE = 1.2;

/**
 * Gives each of a herd its own place, within `radius` of a goal at which it is to stop. The first to come take the far
 * side, so that the herd comes to rest on the goal, and not in a queue before it.
 */
export function inFormation(world: World, goal: Goal, count: number, radius: number): Goal {
  const { positions } = world.members;
  const free = Array.from({ length: count }, (_, i) => {
    const distance = radius * Math.sqrt((i + 0.5) / count);
    return { x: distance * Math.sin(i * GOLDEN_ANGLE), z: distance * Math.cos(i * GOLDEN_ANGLE) };
  });
  const taken = new Map<number, (typeof free)[number]>();
  const row = Math.ceil(CHOICE * Math.sqrt(count));
  const way = { x: 0, z: 0 };

  function take(agent: number, x: number, z: number) {
    // The last of `free` are the farthest along the way by which the herd has come so far.
    way.x -= x;
    way.z -= z;
    if (taken.size % row < 2) free.sort((a, b) => (a.x - b.x) * way.x + (a.z - b.z) * way.z);
    const square = (i: number) => (free[i].x - x) ** 2 + (free[i].z - z) ** 2;
    let best = free.length - 1;
    for (let i = Math.max(0, free.length - row); i < free.length; i++) if (square(i) < square(best)) best = i;
    taken.set(agent, free.splice(best, 1)[0]);
  }

  return (agent, swarm, out) => {
    if (!goal(agent, swarm, out)) return false;
    const [dx, dz] = [positions[3 * agent] - out[0], positions[3 * agent + 2] - out[2]];
    if (!taken.has(agent) && dx * dx + dz * dz < (NEAR * radius) ** 2) take(agent, dx, dz);
    const place = taken.get(agent);
    if (!place) return true;
    const [x, z] = [out[0] + place.x, out[2] + place.z];
    if (Number.isNaN(world.settings.groundAt(x, z)) || isIndoors(world, [x, 0, z])) return true;
    out[0] = x;
    out[2] = z;
    return true;
  };
}
