import { figure } from "./figure.ts";
import { summaryOf, withEmptyHome } from "./run-shot.ts";

const [AGENTS, FRAMES] = [3000, 48];
/** Peak memory that counts as flat, as a multiple of the base shot's. It varies this much with when garbage goes. */
const FLAT = 1.15;

/** Walkers in a square that grows with them, seen from above one side so that nearly all are delivered. */
function shotOf(count, frames) {
  const side = Math.sqrt(3 * count);
  return {
    ...{ specVersion: 1, show: "bench", shot: "growth", frames: `1-${frames}` },
    camera: { resolution: [1280, 720], keys: [{ frame: 1, position: [0, 0.5 * side, 1.1 * side], lookAt: [0, 0, 0] }] },
    set: [{ name: "ground", box: [2 * side, 0.2, 2 * side], position: [0, -0.1, 0] }],
    characters: { person: { asset: "builtin:human" } },
    layers: [{ name: "walkers", solver: "walk", characters: ["person"], count, area: { size: [side, side] } }],
  };
}

export async function measure() {
  const cold = (count, frames) => withEmptyHome((run) => summaryOf(run(shotOf(count, frames))));
  const base = await cold(AGENTS, FRAMES);
  const grown = { agents: await cold(10 * AGENTS, FRAMES), frames: await cold(AGENTS, 10 * FRAMES) };
  const multiples = ({ seconds, cpuSeconds, peakMb }) => ({
    time: seconds / base.seconds,
    jobsCpu: cpuSeconds / base.cpuSeconds,
    memory: peakMb / base.peakMb,
  });
  const [tenTimesTheAgents, tenTimesTheFrames] = [multiples(grown.agents), multiples(grown.frames)];
  const ours = Math.max(grown.agents.seconds, grown.frames.seconds);
  const ratio = ours / base.seconds;
  // A small shot's time is mostly start-up, so its jobs' own must keep to the limit too.
  const isLinear = Math.max(ratio, tenTimesTheAgents.jobsCpu, tenTimesTheFrames.jobsCpu) <= 11;
  const details = { tenTimesTheAgents, tenTimesTheFrames, base, ...grown };
  return [
    {
      ...figure({ name: "growth", ours, beside: base.seconds, unit: "s", peer: "the base shot", target: 11, details }),
      ...{ ratio, met: isLinear && tenTimesTheFrames.memory <= FLAT },
    },
  ];
}
