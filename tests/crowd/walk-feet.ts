// The feet of a walk scene's final poses.
import { withPlantedFeet } from "@crowdfarm/solvers";
import { walk } from "../../packages/solvers/src/walk/run.ts";
import { inputOf } from "../../packages/solvers/src/walk/testing/walked.ts";
import { crowdOf, judgeFeet } from "../motion/feet.ts";

/** Each walker's worst, over its own life. `ground` is the scene's height by formula. */
export async function feetOf(scene, ground = undefined, lock = withPlantedFeet) {
  const input = inputOf(scene);
  const { agents, frameAt } = lock(await walk(input), input);
  const crowd = crowdOf(
    { agents, frameAt: (frame) => structuredClone(frameAt(frame)) },
    input.cast[0].model,
    input.last,
  );
  return Array.from(agents.ids, (_, agent) => {
    const before = agents.born[agent] - 1;
    const own = {
      count: 1,
      models: crowd.models,
      pose: (_, frame, ...rest) => crowd.pose(agent, before + frame, ...rest),
      matrix: (_, frame, ...rest) => crowd.matrix(agent, before + frame, ...rest),
    };
    return judgeFeet(own, agents.dies[agent] - before, ground);
  });
}
