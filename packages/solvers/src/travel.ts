import type { CrowdFrame } from "@crowdfarm/crowd";
import { DEGREES, headingAt, shortestTurn } from "@crowdfarm/geometry";
import { TRAVEL } from "./fields.ts";
import type { Simulation } from "./solver.ts";

/** Seconds over which speed and turn ease, so that what they drive does not jerk at a corner of a path. */
const EASING = 0.15;

/** Gives agents the attributes that say how they travel, where they have none of those names already. */
export function withTravel({ agents, frameAt }: Simulation, fps: number): Simulation {
  const own = [...agents.attributes.map(({ name }) => name), ...agents.frameAttributes];
  const added = TRAVEL.filter((name) => !own.includes(name));
  const [count, before, width] = [
    agents.ids.length,
    agents.frameAttributes.length,
    agents.frameAttributes.length + added.length,
  ];
  const attributes = new Float64Array(count * width);
  const travel = new Float64Array(count * TRAVEL.length);
  /** Each agent's x, z and heading on the frame before. */
  const last = new Float64Array(3 * count);
  const easing = 1 - Math.exp(-1 / (EASING * fps));

  function measure({ positions, orientations }: CrowdFrame, agent: number, age: number): void {
    const at = 3 * agent;
    const [x, z, heading] = [positions[at], positions[at + 2], headingAt(orientations, 4 * agent)];
    if (age >= 0) {
      const metres = Math.hypot(x - last[at], z - last[at + 1]);
      const share = age === 0 ? 1 : easing;
      travel[at] += share * (metres * fps - travel[at]);
      travel[at + 1] += share * ((shortestTurn(heading - last[at + 2]) * fps) / DEGREES - travel[at + 1]);
      travel[at + 2] += metres;
    }
    last.set([x, z, heading], at);
  }

  return {
    agents: { ...agents, frameAttributes: [...agents.frameAttributes, ...added] },
    frameAt(frame) {
      const state = frameAt(frame);
      for (let agent = 0; agent < count; agent++) {
        if (frame >= agents.born[agent] - 1 && frame <= agents.dies[agent] + 1)
          measure(state, agent, frame - agents.born[agent]);
        for (let i = 0; i < width; i++) {
          attributes[agent * width + i] =
            i < before ? state.attributes[agent * before + i] : travel[3 * agent + TRAVEL.indexOf(added[i - before])];
        }
      }
      return { ...state, attributes };
    },
  };
}
