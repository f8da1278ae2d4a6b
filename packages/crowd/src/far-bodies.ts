import type { Agents } from "./cache.ts";

/** A few bodies that stand for a large cast where it is small in the picture, so that it needs few prototypes. */
export interface FarBodies {
  names: string[];
  /** By character: the index of its far body and the scale that gives it the character's height, if it has one. */
  of: ({ body: number; scale: number } | null)[];
}

/** The far bodies follow the layer's own characters. `isFar` has a 1 for each agent that is drawn as one. */
export function withFarBodies(agents: Agents, { names, of }: FarBodies, isFar: Uint8Array): Agents {
  const [character, scale] = [agents.character.slice(), agents.scale.slice()];
  agents.character.forEach((own, agent) => {
    const far = isFar[agent] ? of[own] : null;
    if (!far) return;
    character[agent] = agents.characters.length + far.body;
    scale[agent] *= far.scale;
  });
  return { ...agents, characters: [...agents.characters, ...names], character, scale, wears: agents.character };
}
