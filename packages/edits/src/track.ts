import { type Model, timeStep } from "@crowdfarm/character";
import { type Agents, type CrowdFrame, mixOffsets } from "@crowdfarm/crowd";
import { clamp, lerp, lerpVec3, type Quat, slerp, type Vec3, vec3At } from "@crowdfarm/geometry";

/** One agent at one moment. */
export interface State {
  position: Vec3;
  orientation: Quat;
  stack: { clip: number; time: number; weight: number }[];
  attributes: number[];
  /** By joint. */
  offsets: Map<number, number[]>;
}

/** The first of the two simulated frames that give an agent's state at a time. */
export function frameBefore({ born, dies }: Agents, row: number, time: number): number {
  return clamp(Math.floor(time), born[row] - 1, dies[row]);
}

/** An agent at any simulated time. Beyond its stored frames it goes straight on, and its clips keep playing. */
export function stateAt(
  agents: Agents,
  { clips }: Model,
  frames: ReadonlyMap<number, CrowdFrame>,
  row: number,
  time: number,
): State {
  const before = frameBefore(agents, row, time);
  const [a, b] = [before, before + 1].map((frame) => frames.get(frame) as CrowdFrame);
  const t = time - before;
  const between = clamp(t, 0, 1);
  const nearer = t < 0.5 ? a : b;
  const orientation: Quat = [0, 0, 0, 1];
  slerp(a.orientations, 4 * row, b.orientations, 4 * row, between, orientation, 0);
  return {
    position: lerpVec3(vec3At(a.positions, 3 * row), vec3At(b.positions, 3 * row), t),
    orientation,
    stack: range(agents.stackDepth, row).map((at) => {
      const weight = lerp(a.weights[at], b.weights[at], between);
      if (a.clips[at] !== b.clips[at] || a.weights[at] === 0 || b.weights[at] === 0) {
        const playing = a.weights[at] === 0 ? b : b.weights[at] === 0 ? a : nearer;
        return { clip: playing.clips[at], time: playing.times[at], weight };
      }
      const step = timeStep(a.times[at], b.times[at], clips.at(a.clips[at])?.duration ?? 0);
      return { clip: a.clips[at], time: a.times[at] + t * step, weight };
    }),
    attributes: range(agents.frameAttributes.length, row).map((at) =>
      lerp(a.attributes[at], b.attributes[at], between),
    ),
    // They were made for the stored poses, so beyond those they fade within a frame.
    offsets: mixOffsets(a.offsets, b.offsets, row, between, Math.max(0, 1 - Math.abs(t - between))),
  };
}

export function writeState({ position, orientation, stack, attributes }: State, frame: CrowdFrame, row: number): void {
  frame.positions.set(position, 3 * row);
  frame.orientations.set(orientation, 4 * row);
  frame.attributes.set(attributes, attributes.length * row);
  stack.forEach(({ clip, time, weight }, i) => {
    const at = stack.length * row + i;
    frame.clips[at] = clip;
    frame.times[at] = time;
    frame.weights[at] = weight;
  });
}

function range(width: number, row: number): number[] {
  return Array.from({ length: width }, (_, i) => row * width + i);
}
