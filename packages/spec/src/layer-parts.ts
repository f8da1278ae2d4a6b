// What a layer of a checked shot is made of, once its elements and spawns are followed.
import type { SpawnSpec } from "@crowdfarm/place/plan";
import type { Choice } from "@crowdfarm/solvers/plan";
import type { ElementSpec } from "./element.ts";
import type { LayerSpec, PlacingLayer, SimulatedLayer } from "./layer.ts";
import type { Shot } from "./shot.ts";

/** Whether the `place` stage makes its crowd. */
export function isPlaced(layer: LayerSpec): boolean {
  return layer.solver === "place" || layer.spawn.length > 0 || layer.sway !== undefined;
}

/** Those that stand at its placements. One that only placements name has no weight. */
export function placedElements({ elements = [], placements = [] }: PlacingLayer): Choice {
  const named = new Set(placements.flatMap(({ element }) => element ?? []));
  for (const { name } of elements) named.delete(name);
  return [...elements, ...[...named].map((name) => ({ name, weight: 0 }))];
}

/** Its own, then those of its layers. */
export function spawnsOf({ spawn, layers }: ElementSpec): SpawnSpec[] {
  return [...spawn, ...layers.flatMap((layer) => layer.spawn)];
}

/** Every element that a layer places or spawns, at any depth. The placed come first. */
export function elementsOf({ elements }: Pick<Shot, "elements">, layer: LayerSpec | SimulatedLayer): ElementSpec[] {
  const spawned = (spawns: SpawnSpec[]) => spawns.flatMap(({ element }) => element ?? []);
  const names = new Set(
    layer.solver === "place" ? placedElements(layer).map(({ name }) => name) : spawned(layer.spawn),
  );
  const reached: ElementSpec[] = [];
  // A set's loop also visits what is added during it.
  for (const name of names) {
    const element = elements.find((known) => known.name === name) as ElementSpec;
    reached.push(element);
    for (const child of spawned(spawnsOf(element))) names.add(child);
  }
  return reached;
}

/** Some characters, and what they play. A spawn has no solver. */
export type Part = Pick<SimulatedLayer, "characters" | "clips" | "motion" | "carrots"> &
  Partial<Pick<SimulatedLayer, "solver">>;

/** Whatever gives a layer agents: itself, its elements' layers, and spawns of characters. */
export function partsOf(shot: Pick<Shot, "elements">, layer: LayerSpec): Part[] {
  const elements = elementsOf(shot, layer);
  const own = layer.solver === "place" ? [] : [layer];
  const spawns = [...own.flatMap(({ spawn }) => spawn), ...elements.flatMap(spawnsOf)];
  return [
    ...own,
    ...elements.flatMap(({ layers }) => layers),
    ...spawns.flatMap(({ characters, clips }) => (characters ? { characters, clips } : [])),
  ];
}

/** The characters of a layer's crowd, in its order. */
export function castOf(shot: Pick<Shot, "elements">, layer: LayerSpec): string[] {
  return [...new Set(partsOf(shot, layer).flatMap(({ characters }) => characters.map(({ name }) => name)))];
}
