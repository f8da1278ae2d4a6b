import { shortestTurn } from "@crowdfarm/geometry";
import type { Senses } from "../steering/senses.ts";
import { Skyline, type Tower, WALL } from "../steering/skyline.ts";
import type { Swarm } from "../steering/swarm.ts";

/** Turns a wish, which is the whole way to a goal, past the towers that stand in that way. */
export type Detour = (senses: Senses, swarm: Swarm) => void;

/**
 * For a herd, which cannot climb out of a jam against a wall. Each tower within `reach` metres hides a span of
 * bearings. Of all that join up with the goal's, the agent heads for the end by which the way is shorter.
 */
export function detourRound(towers: Tower[], reach: number): Detour {
  const skyline = new Skyline(towers, reach);
  const { walls, found } = skyline;
  const spans = new Float64Array((2 * walls.length) / WALL);
  /** The length of the way by each end of each span. */
  const ways = new Float64Array(spans.length);
  return (senses, { positions, radii, settings }) => {
    const { agent } = senses;
    const x = positions[3 * agent];
    const z = positions[3 * agent + 2];
    const margin = radii[agent] + settings.clearance;
    const near = skyline.near(x, positions[3 * agent + 1] + radii[agent] / 2, z);
    if (near === 0) return;
    const bearing = Math.atan2(senses.x, senses.z);
    let end = 0;
    for (let i = 0, at = 0; i < near; i++, at += WALL) {
      const isGoalInFront = walls[at + 3] + senses.x * walls[at] + senses.z * walls[at + 2] > 0;
      if (isGoalInFront) continue;
      const { outline } = found[i];
      const inward = Math.atan2(-walls[at], -walls[at + 2]);
      let low = Number.POSITIVE_INFINITY;
      let high = Number.NEGATIVE_INFINITY;
      for (let corner = 0; corner < outline.length; corner += 2) {
        const dx = outline[corner] - x;
        const dz = outline[corner + 1] - z;
        const angle = shortestTurn(Math.atan2(dx, dz) - inward);
        const distance = Math.sqrt(dx * dx + dz * dz);
        const berth = Math.asin(Math.min(1, margin / distance));
        const way = distance + Math.sqrt((senses.x - dx) ** 2 + (senses.z - dz) ** 2);
        if (angle - berth < low) ways[end] = way;
        if (angle + berth > high) ways[end + 1] = way;
        low = Math.min(low, angle - berth);
        high = Math.max(high, angle + berth);
      }
      spans[end++] = low + shortestTurn(inward - bearing);
      spans[end++] = high + shortestTurn(inward - bearing);
    }

    let [low, high, byLow, byHigh] = [0, 0, 0, 0];
    for (let width = -1; high - low > width; ) {
      width = high - low;
      for (let at = 0; at < end; at += 2) {
        if (spans[at] > high || spans[at + 1] < low) continue;
        if (spans[at] < low) [low, byLow] = [spans[at], ways[at]];
        if (spans[at + 1] > high) [high, byHigh] = [spans[at + 1], ways[at + 1]];
      }
    }
    const turned = bearing + (byHigh < byLow ? high : low);
    senses.wish(senses.speed * Math.sin(turned), 0, senses.speed * Math.cos(turned));
  };
}
