// In a wide shot most of a large cast is seen only as far bodies, and its own would be half of the output.
import type { Agents } from "@crowdfarm/crowd";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import type { Prototype } from "@crowdfarm/optimize";
import { type Slot, writeCharacter } from "@crowdfarm/usd";
import { readData, writeFiles } from "../data.ts";
import { loadModel } from "../prepare/load.ts";
import { type CastPart, unrollRole } from "./parts.ts";

/** A layer's output `bodies`: each character that its files refer to, with a level of detail where they use one. */
export type Bodies = [character: string, lod?: number][];

/** `promoted` are rows. */
export function bodiesOf(agents: Agents, prototypes: Prototype[], slots: Slot[], promoted: number[]): Bodies {
  const { characters, paints = [] } = agents;
  const bodies: Bodies = [
    ...prototypes.map(({ character, lod }): Bodies[number] => [characters[character], lod]),
    ...promoted.map((agent): Bodies[number] => [characters[agents.character[agent]], 0]),
    ...slots.flatMap(({ character, animated }): Bodies => (animated ? [] : [[characters[character]]])),
    ...paints.flatMap((paint, character): Bodies => (paint ? [[characters[character]]] : [])),
  ];
  return [...new Map(bodies.map((body) => [JSON.stringify(body), body])).values()];
}

/** The levels of detail of each character that some layer refers to. */
export async function loadBodies(context: JobContext): Promise<Map<string, Set<number>>> {
  const used = new Map<string, Set<number>>();
  for (let layer = 0; context.inputs[unrollRole.anyLayer(layer)]; layer++) {
    for (const [name, lod] of await readData<Bodies>(context, unrollRole.anyLayer(layer), "bodies")) {
      const lods = used.get(name) ?? new Set();
      used.set(name, lod === undefined ? lods : lods.add(lod));
    }
  }
  return used;
}

export async function unrollCast(context: JobContext, { members }: CastPart): Promise<Outputs> {
  const used = await loadBodies(context);
  const outputs: Outputs = {};
  for (const [index, member] of members.entries()) {
    const lods = used.get(member.name);
    if (!lods) continue;
    const model = await loadModel(context, unrollRole.member(index));
    Object.assign(outputs, await writeFiles(context, writeCharacter(member, model, lods)));
  }
  return outputs;
}
