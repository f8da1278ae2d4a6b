import { makeFrame } from "@crowdfarm/crowd";
import { drawAgents, setHeading } from "../agents.ts";
import { gaitsOf, LOCOMOTION_STACK_DEPTH, Locomotion } from "../locomotion.ts";
import type { Solver } from "../solver.ts";
import type { RingParams } from "./plan.ts";

/** Agents that walk round a circle, evenly spaced. */
export const ring: Solver<RingParams> = async (input) => {
  const { params, cast, random, fps } = input;
  const { count, center, radius, speed } = params;
  const ids = Float64Array.from({ length: count }, (_, id) => id);
  const agents = drawAgents(input, ids, LOCOMOTION_STACK_DEPTH);
  const state = makeFrame(agents);
  const phaseOf = random("phase");
  const walkers = Array.from(ids, (id, agent) => {
    const { clips } = cast[agents.character[agent]];
    return new Locomotion(undefined, gaitsOf(clips), phaseOf(id));
  });

  return {
    agents,
    frameAt(frame) {
      walkers.forEach((walker, agent) => {
        const angle = (2 * Math.PI * agent) / count + (speed * frame) / (fps * radius);
        const [x, y, z] = center;
        state.positions.set([x + radius * Math.sin(angle), y, z + radius * Math.cos(angle)], 3 * agent);
        setHeading(state, agent, angle + Math.PI / 2);
        // Clips know only the character's own size.
        const ownSpeed = speed / agents.scale[agent];
        walker.step(1 / fps, ownSpeed / fps, ownSpeed, state, agent);
      });
      return state;
    },
  };
};
