import { counted } from "@crowdfarm/common";
import type { Agent, Selection } from "@crowdfarm/spec/api";

/** Ids by layer. No layer is empty. */
export type Selected = ReadonlyMap<string, ReadonlySet<number>>;
export type Layers = Selection["layers"];
export type Combine = "replace" | "add" | "subtract";

export const NOBODY: Selected = new Map();

export function combined(selected: Selected, layers: Layers, how: Combine): Selected {
  const next = new Map(how === "replace" ? NOBODY : selected);
  for (const { layer, ids } of layers) {
    const own = new Set(next.get(layer));
    for (const id of ids) own[how === "subtract" ? "delete" : "add"](id);
    if (own.size > 0) next.set(layer, own);
    else next.delete(layer);
  }
  return next;
}

export function layersOf(selected: Selected): Layers {
  return [...selected].map(([layer, ids]) => ({ layer, ids: [...ids].sort((a, b) => a - b) }));
}

export function alone({ layer, id }: Agent): Layers {
  return [{ layer, ids: [id] }];
}

export function isSelected(selected: Selected, { layer, id }: Agent): boolean {
  return selected.get(layer)?.has(id) ?? false;
}

export function sizeOf(selected: Selected): number {
  return [...selected.values()].reduce((sum, ids) => sum + ids.size, 0);
}

export const agentCount = (count: number) => counted(count, "agent");
