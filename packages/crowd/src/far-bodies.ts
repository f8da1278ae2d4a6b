import type { Agents } from "./cache.ts";

/** A few bodies that stand for a large cast where it is small in the picture, so that it needs few prototypes. */
export interface FarBodies {
  names: string[];
  /** By character: the index of its body at each distance, and the scale that gives them its height, if it has any. */
  of: ({ bodies: number[]; scale: number } | null)[];
}

/** The far bodies follow the layer's own characters. `distances` count from 1, with 0 for an agent's own body. */
export function withFarBodies(agents: Agents, { names, of }: FarBodies, distances: Uint8Array): Agents {
  const [character, scale] = [agents.character.slice(), agents.scale.slice()];
  agents.character.forEach((own, agent) => {
    const far = distances[agent] > 0 ? of[own] : null;
    if (!far) return;
    character[agent] = agents.characters.length + far.bodies[distances[agent] - 1];
    scale[agent] *= far.scale;
  });
  return { ...agents, characters: [...agents.characters, ...names], character, scale, wears: agents.character };
}
