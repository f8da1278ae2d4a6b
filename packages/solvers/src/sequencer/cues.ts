import { InputError, quote, suggest, type Warn } from "@crowdfarm/common";
import type { Agents } from "@crowdfarm/crowd";
import { DEGREES, subtract, type Vec3 } from "@crowdfarm/geometry";
import { drawFrom } from "../random.ts";
import { shapeRegion } from "../regions/shape.ts";
import type { SolverInput } from "../solver.ts";
import type { Cue } from "./plan.ts";

/** Says on each frame in turn whether an agent takes a cue, and then on which frame, whole or not. */
export type Trigger = (agent: number, frame: number, position: Vec3) => number | undefined;

export function triggerOf(
  cue: Cue,
  index: number,
  agents: Agents,
  { random, fps, warn }: Pick<SolverInput<unknown>, "random" | "fps" | "warn">,
): Trigger {
  const [shareOf, delayOf] = ["share", "delay"].map((purpose) => random(`cue ${index} ${purpose}`));
  const region = cue.region && shapeRegion(cue.region);
  const filters = Object.entries(cue.where ?? {}).map(([name, wanted]) =>
    filterOf(agents, `motion.cues[${index}].where`, name, [wanted].flat().map(String), warn),
  );
  /** 1 for each that has been asked, or for a cue with no frame, that is inside. */
  const isDone = new Uint8Array(agents.ids.length);

  return (agent, frame, position) => {
    if (cue.frame !== undefined && (frame < cue.frame || isDone[agent])) return undefined;
    const isInside = !region || !Number.isNaN(region.heightAt(position[0], position[2]));
    const wasInside = isDone[agent] === 1;
    isDone[agent] = Number(cue.frame !== undefined || isInside);
    const id = agents.ids[agent];
    if (!isInside || wasInside || shareOf(id) >= cue.share || !filters.every((passes) => passes(agent)))
      return undefined;
    return (cue.frame ?? frame) + fps * waveSeconds(cue, position) + drawFrom(cue.delay, delayOf(id));
  };
}

function filterOf({ attributes, frameAttributes }: Agents, field: string, name: string, wanted: string[], warn: Warn) {
  if (frameAttributes.includes(name))
    throw new InputError(`${field}: ${quote(name)} changes from frame to frame. Give each agent one value of it`);
  const values = attributes.find((attribute) => attribute.name === name)?.values;
  if (!values) {
    const known = attributes.map((attribute) => attribute.name);
    throw new InputError(`${field}: the agents have no attribute ${quote(name)}. ${suggest(name, known)}`);
  }
  const held = new Set(Array.from<string | number, string>(values, String));
  for (const value of wanted)
    if (!held.has(value)) warn(`${field}: no agent's ${name} is ${quote(value)}. ${suggest(value, [...held])}`);
  return (agent: number) => wanted.includes(String(values[agent]));
}

/** Until the wave reaches a place. One that goes round turns from +Z towards +X, and passes each place once. */
function waveSeconds({ wave }: Cue, position: Vec3): number {
  if (!wave) return 0;
  if ("from" in wave) return Math.hypot(...subtract(position, wave.from)) / wave.speed;
  const [x, , z] = subtract(position, wave.around);
  const ahead = Math.sign(wave.speed) * (Math.atan2(x, z) / DEGREES - wave.start);
  return (((ahead % 360) + 360) % 360) / Math.abs(wave.speed);
}
