import { type Agents, makeFrame } from "@crowdfarm/crowd";
import type { Loops } from "../fields.ts";
import { looping } from "../looping.ts";
import type { Simulation, SolverInput } from "../solver.ts";
import type { Swarm } from "./swarm.ts";

const OUT_OF_STEP: Loops = { phase: [0, 1], speed: [0.9, 1.1] };

/** A swarm in the air, with each agent looping a clip. */
export function flight(input: SolverInput<unknown>, agents: Agents, swarm: Swarm): Simulation {
  const loops = looping({ ...input, params: OUT_OF_STEP }, agents, makeFrame(agents));
  return {
    agents,
    frameAt(frame) {
      const state = loops.frameAt(frame);
      swarm.step(1 / input.fps);
      swarm.helm.write(state);
      return state;
    },
  };
}
