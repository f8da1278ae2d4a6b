import type { Vec3 } from "@crowdfarm/geometry";
import type { Sightings } from "@crowdfarm/optimize";
import type { Agent } from "@crowdfarm/spec/api";
import { promotedGltfFile, promotedPath } from "@crowdfarm/usd/paths";
import { readData } from "../data.ts";
import { editJob } from "../edit/plan.ts";
import { loadRoster } from "../edit/roster.ts";
import type { Shown } from "../preview/plan.ts";
import { crowdJob, role } from "../roles.ts";
import { PHYSICS } from "../simulate/cache.ts";
import { type ChunkSlots, type Layout, slotsOutput } from "../unroll/layout.ts";
import { type RunData, sourceOf } from "./run-data.ts";

/** What holds for an agent through the whole shot. */
export type Traits = Omit<Agent, "clip" | "prototype" | "position">;

/** A layer whose levels of detail and edits are there. Its cull and its layout may still be to come. */
async function openAgents(run: RunData, index: number) {
  const { name } = run.shot.layers[index];
  const source = await sourceOf(run, {
    [role.crowd(0)]: crowdJob(run.shot.layers[index]),
    [role.lod(0)]: `lod/${name}`,
    [role.edits(0)]: editJob("apply", name),
    cull: "cull/merge",
    layout: `unroll/layer/${name}`,
  });
  if ([role.crowd(0), role.lod(0), role.edits(0)].some(source.isPending)) return undefined;
  const { agents, levels, lives, tallest, inCamera } = await loadRoster(source, 0);
  // With no cull, nothing is known to hide an agent.
  const unculled = source.isPending("cull") ? undefined : inCamera;
  const shown = source.inputs.cull ? (await readData<Sightings[]>(source, "cull", "sightings"))[index].shown : unculled;
  const physics = agents.attributes.find((attribute) => attribute.name === PHYSICS)?.values;
  return {
    source,
    layout: source.inputs.layout ? await readData<Layout>(source, "layout", "layout") : undefined,
    promoted: [...(agents.promoted?.keys() ?? [])].filter((row) => agents.promoted?.[row] && lives[row]),
    traits: (row: number): Traits => ({
      layer: name,
      id: agents.ids[row],
      character: agents.characters[agents.character[row]],
      lod: levels[row],
      promoted: Boolean(agents.promoted?.[row]),
      gltf: agents.promoted?.[row] ? promotedGltfFile(name, agents.ids[row]) : null,
      physics: Boolean(Number(physics?.[row])),
      heightPx: Math.round(tallest[row] * 10) / 10,
      visibleFrames: shown?.[row] ?? null,
    }),
  };
}

/** The agents of a frame's id image, in its order. Undefined while its job has not ended. */
export async function describeShown(run: RunData, job: string, frame: number): Promise<Agent[] | undefined> {
  const preview = await sourceOf(run, { job });
  if (!preview.inputs.job) return undefined;
  const shown = await readData<Shown>(preview, "job", "shown");
  const describers = new Map<number, (row: number) => Traits & Pick<Agent, "prototype">>();
  for (const index of new Set(shown.map(({ layer }) => layer))) {
    const layer = await openAgents(run, index);
    if (!layer) return undefined;
    const prototypes = await prototypesOn(layer, frame);
    describers.set(index, (row) => {
      const traits = layer.traits(row);
      const path = traits.promoted ? promotedPath(traits.layer, traits.id) : prototypes.get(row);
      return { ...traits, prototype: path === undefined ? null : run.shot.output.rootPrim + path };
    });
  }
  return shown.flatMap(({ layer, row, clip, position }) => {
    const described = describers.get(layer)?.(row);
    const rounded = position.map((metres) => Math.round(metres * 1000) / 1000) as Vec3;
    return described ? { ...described, clip, position: rounded } : [];
  });
}

async function prototypesOn({ source, layout }: NonNullable<Awaited<ReturnType<typeof openAgents>>>, frame: number) {
  if (!layout) return new Map<number, string>();
  const chunk = layout.clipStarts.findLastIndex((first) => first <= frame);
  const slots = await readData<ChunkSlots>(source, "layout", slotsOutput(chunk));
  const paths = await readData<string[]>(source, "layout", "prototypes");
  const { prototypes } = slots.find((assigned) => assigned.frame === frame) as ChunkSlots[number];
  return new Map(Array.from(layout.delivered, (row, i) => [row, paths[prototypes[i]]]));
}

/** The delivered agents that pass a test. Undefined until it is settled who is delivered. */
export async function findAgents(run: RunData, passes: (agent: Traits) => boolean, only?: string) {
  const found: Pick<Traits, "layer" | "id">[][] = [];
  for (const [index, { name }] of run.shot.layers.entries()) {
    if (name !== (only ?? name)) continue;
    const layer = await openAgents(run, index);
    if (!layer?.layout || layer.source.isPending("cull")) return undefined;
    const rows = [...layer.layout.delivered, ...layer.promoted].filter((row) => passes(layer.traits(row)));
    found.push(rows.map((row) => ({ layer: name, id: layer.traits(row).id })));
  }
  return found.flat();
}
