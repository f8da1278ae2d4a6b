import type { Agents, CrowdFrame } from "@crowdfarm/crowd";
import type { Loops } from "./fields.ts";
import { drawFrom, drawWeighted } from "./random.ts";
import type { Simulation, SolverInput } from "./solver.ts";

/** Agents that stay where `state` has them, each looping one of its character's clips. */
export function looping(
  { params, cast, random, fps }: SolverInput<Loops>,
  agents: Agents,
  state: CrowdFrame,
): Simulation {
  const count = agents.ids.length;
  const [clipOf, phaseOf, speedOf] = ["clip", "phase", "speed"].map(random);
  const startTimes = new Float64Array(count);
  const speeds = new Float64Array(count);
  const durations = new Float64Array(count);
  agents.ids.forEach((id, agent) => {
    const { clips } = cast[agents.character[agent]];
    if (clips.length === 0) return;
    const { index, clip } = clips[drawWeighted(clips, clipOf(id))];
    state.clips[agent] = index;
    state.weights[agent] = 1;
    startTimes[agent] = drawFrom(params.phase, phaseOf(id)) * clip.duration;
    durations[agent] = clip.duration;
    speeds[agent] = drawFrom(params.speed, speedOf(id));
  });

  return {
    agents,
    frameAt(frame) {
      const seconds = frame / fps;
      for (let agent = 0; agent < count; agent++) {
        // Wrapped here, in double precision, since frame numbers can be large.
        const time = startTimes[agent] + speeds[agent] * seconds;
        if (durations[agent] > 0) state.times[agent] = time - Math.floor(time / durations[agent]) * durations[agent];
      }
      return state;
    },
  };
}
