import type { CrowdFrame } from "./cache.ts";

/** How many entries each agent's stack has on a frame. */
export function stackDepthOf({ weights, positions }: CrowdFrame): number {
  return (3 * weights.length) / (positions.length || 1);
}

/** Where in the columns the entry is that weighs most in an agent's pose. */
export function mainEntry(frame: CrowdFrame, agent: number): number {
  const depth = stackDepthOf(frame);
  let main = agent * depth;
  for (let at = main + 1; at < (agent + 1) * depth; at++) if (frame.weights[at] > frame.weights[main]) main = at;
  return main;
}

/** With a copy of the stacks, in which the further entries weigh nothing. */
export function deepened(frame: CrowdFrame, depth: number): CrowdFrame {
  const was = stackDepthOf(frame);
  const length = (frame.positions.length / 3) * depth;
  const deep = {
    ...frame,
    clips: new Uint16Array(length),
    times: new Float32Array(length),
    weights: new Float32Array(length),
  };
  for (let from = 0; from < frame.weights.length; from++) {
    const to = Math.floor(from / was) * depth + (from % was);
    deep.clips[to] = frame.clips[from];
    deep.times[to] = frame.times[from];
    deep.weights[to] = frame.weights[from];
  }
  return deep;
}
