import type { Agents, CrowdFrame } from "@crowdfarm/crowd";
import { linearColor } from "./color.ts";
import type { Look } from "./fields.ts";
import { drawFrom, drawWeighted } from "./random.ts";
import type { SolverInput } from "./solver.ts";

/** How far each channel of a tint may fall below 1, where neither the layer nor the character says. */
const DEFAULT_TINT_AMOUNT = 0.15;

/** Gives each id a character, a scale and a tint, and a life as long as the simulation. */
export function drawAgents(input: SolverInput<Look>, ids: Float64Array, stackDepth: number, characters?: number[]) {
  const { params, cast, random } = input;
  const [characterOf, scaleOf, tintOf] = ["character", "scale", "tint"].map(random);
  const agents: Agents = {
    characters: cast.map(({ name }) => name),
    ids,
    character: Uint16Array.from(ids, (id, agent) => characters?.[agent] ?? drawWeighted(cast, characterOf(id))),
    scale: Float32Array.from(ids, (id) => drawFrom(params.scale, scaleOf(id))),
    tint: new Float32Array(3 * ids.length),
    born: new Float64Array(ids.length).fill(input.first),
    dies: new Float64Array(ids.length).fill(input.last),
    attributes: [],
    frameAttributes: [],
    stackDepth,
  };
  const ownTint = Array.isArray(params.tint) ? params.tint.map(linearColor) : params.tint;
  ids.forEach((id, agent) => {
    const tint = ownTint ?? cast[agents.character[agent]].model.palette ?? DEFAULT_TINT_AMOUNT;
    for (let channel = 0; channel < 3; channel++) {
      agents.tint[3 * agent + channel] =
        typeof tint === "number" ? 1 - tint * tintOf(id, channel) : tint[Math.floor(tintOf(id) * tint.length)][channel];
    }
  });
  return agents;
}

/** Stands an agent upright. A heading of 0 faces +Z, and a quarter turn +X. */
export function setHeading({ orientations }: CrowdFrame, agent: number, radians: number): void {
  orientations[4 * agent + 1] = Math.sin(radians / 2);
  orientations[4 * agent + 3] = Math.cos(radians / 2);
}
