// What can be wrong with elements and layers whose names are all sound: cycles, and times that do not fit.

import { quote } from "@crowdfarm/common";
import type { AssetSummary } from "@crowdfarm/importers/summary";
import type { SpawnSpec } from "@crowdfarm/place/plan";
import { qualifiedName } from "@crowdfarm/place/plan";
import { solverPlans } from "@crowdfarm/solvers/plan";
import { Checker } from "./checker.ts";
import type { ElementSpec } from "./element.ts";
import { fieldName } from "./faults.ts";
import { type LayerSpec, type SimulatedLayer, simulatedRange } from "./layer.ts";
import { castOf, elementsOf, spawnsOf } from "./layer-parts.ts";
import type { Shot } from "./shot.ts";

export function checkPlacing(shot: Shot, summaries: ReadonlyMap<string, AssetSummary>): Checker {
  const checker = new Checker(summaries);
  const used = new Set<ElementSpec>();
  shot.layers.forEach((layer, i) => {
    const elements = elementsOf(shot, layer);
    for (const element of elements) used.add(element);
    checkRecursion(checker, `layers[${i}]`, layer, elements);
    checkLengths(checker, shot, layer, elements);
    if (castOf(shot, layer).length === 0)
      checker.fault(`layers[${i}]`, `the elements of ${quote(layer.name)} have no agents. Give one a layer or a spawn`);
  });
  checkCarriedSets(checker, shot);
  checkAvoidance(checker, [], shot.layers);
  shot.elements.forEach((element, i) => {
    checkAvoidance(checker, ["elements", i], element.layers);
    if (!used.has(element)) checker.warn(`elements[${i}]`, `no layer places or spawns ${quote(element.name)}`);
  });
  for (const list of ["set", "layers"] as const) checkJobNames(checker, shot, list);
  return checker;
}

/** The first way round that there is, with its first name again at the end. */
function findCycle(names: string[], next: (name: string) => string[]): string[] | undefined {
  const cleared = new Set<string>();
  function visit(name: string, way: string[]): string[] | undefined {
    if (way.includes(name)) return [...way.slice(way.indexOf(name)), name];
    if (cleared.has(name)) return undefined;
    const cycle = firstOf(next(name), [...way, name]);
    cleared.add(name);
    return cycle;
  }
  function firstOf(some: string[], way: string[]) {
    return some.reduce<string[] | undefined>((found, name) => found ?? visit(name, way), undefined);
  }
  return firstOf(names, []);
}

function checkRecursion(checker: Checker, field: string, { name, budget }: LayerSpec, elements: ElementSpec[]): void {
  if (budget !== undefined) return;
  const isEndless = ({ depth, scale, minPx, share }: SpawnSpec) =>
    depth === undefined && share > 0 && !(scale < 1 && minPx > 0);
  const endless = new Map(
    elements.map((element) => [
      element.name,
      spawnsOf(element).flatMap((spawn) => (isEndless(spawn) && spawn.element) || []),
    ]),
  );
  const cycle = findCycle([...endless.keys()], (element) => endless.get(element) ?? []);
  if (!cycle) return;
  checker.fault(
    field,
    `in ${quote(name)}, ${cycle.map(quote).join(" spawns ")} without end. Give one of those spawns a depth, or a scale below 1, or give the layer a budget`,
  );
}

function checkLengths(checker: Checker, shot: Shot, layer: LayerSpec, elements: ElementSpec[]): void {
  const [first, last] = simulatedRange(layer.time, shot.frames);
  for (const element of elements.filter(({ layers }) => layers.length > 0)) {
    const field = fieldName("elements", shot.elements.indexOf(element), "frames");
    const [own, needed] = [element.frames[1] - element.frames[0] + 1, last - first + 1];
    const lengths = `${quote(element.name)} simulates ${own} frames, and ${quote(layer.name)} plays ${needed} of them`;
    if (own < needed) checker.fault(field, `${lengths}. Give it more, so that each placement can start elsewhere`);
    if (own === needed) checker.warn(field, `${lengths}, so all its placements move in step. Give it more`);
  }
}

/** An agent moves, and a set does not. */
function checkCarriedSets(checker: Checker, shot: Shot): void {
  const check = (path: PropertyKey[], layer: LayerSpec | SimulatedLayer) => {
    if (layer.solver === "place") return;
    layer.spawn.forEach((spawn, i) => {
      const furnished = elementsOf(shot, { ...layer, spawn: [spawn] }).find(({ set }) => set.length > 0);
      if (!furnished) return;
      const message = `${quote(furnished.name)} has a set, which an agent cannot carry. Make its pieces characters`;
      checker.fault(fieldName(...path, "spawn", i, "element"), message);
    });
  };
  for (const [i, layer] of shot.layers.entries()) check(["layers", i], layer);
  for (const [i, { layers }] of shot.elements.entries())
    for (const [j, layer] of layers.entries()) check(["elements", i, "layers", j], layer);
}

function checkAvoidance(checker: Checker, path: PropertyKey[], layers: (LayerSpec | SimulatedLayer)[]): void {
  const needed = new Map(
    layers.map((layer) => [
      layer.name,
      layer.solver === "place" ? [] : (solverPlans[layer.solver].needs(layer.params).layers ?? []),
    ]),
  );
  const cycle = findCycle([...needed.keys()], (name) => needed.get(name)?.map((other) => other.name) ?? []);
  if (!cycle) return;
  const { field } = needed.get(cycle[0])?.find(({ name }) => name === cycle[1]) ?? {};
  checker.fault(
    `${fieldName(
      ...path,
      "layers",
      layers.findIndex(({ name }) => name === cycle[0]),
    )}.${field}`,
    `${cycle.map(quote).join(" waits for ")}, so none can be simulated first. A layer cannot avoid one that avoids it`,
  );
}

/** An element's jobs are named ELEMENT/NAME. */
function checkJobNames(checker: Checker, shot: Shot, list: "set" | "layers"): void {
  const taken = new Set(shot[list].map(({ name }) => name));
  shot.elements.forEach((element, i) => {
    element[list].forEach(({ name }, j) => {
      const label = qualifiedName(element.name, name);
      if (taken.has(label))
        checker.fault(fieldName("elements", i, list, j, "name"), `${quote(label)} would name two jobs`);
      taken.add(label);
    });
  });
}
