import type { Model } from "@crowdfarm/character";
import type { Stream } from "@crowdfarm/common";
import type { Agents, CrowdFrame } from "@crowdfarm/crowd";
import type { Vec3 } from "@crowdfarm/geometry";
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
  const drawTint = tintDrawer(params.tint, tintOf);
  ids.forEach((id, agent) => {
    agents.tint.set(drawTint(id, cast[agents.character[agent]].model), 3 * agent);
  });
  return agents;
}

/** From what a layer says, or else from the character's own palette. */
export function tintDrawer(stated: Look["tint"], random: Stream): (id: number, model: Model) => Vec3 {
  const own = Array.isArray(stated) ? stated.map(linearColor) : stated;
  return (id, { palette }) => {
    const tint = own ?? palette ?? DEFAULT_TINT_AMOUNT;
    if (typeof tint !== "number") return tint[Math.floor(random(id) * tint.length)];
    return [1 - tint * random(id, 0), 1 - tint * random(id, 1), 1 - tint * random(id, 2)];
  };
}

/** Stands an agent upright. A heading of 0 faces +Z, and a quarter turn +X. */
export function setHeading({ orientations }: CrowdFrame, agent: number, radians: number): void {
  orientations[4 * agent + 1] = Math.sin(radians / 2);
  orientations[4 * agent + 3] = Math.cos(radians / 2);
}
