import type { Motion, Transition } from "./plan.ts";

/** The fewest transitions from one state to another. Where the tree has no way, one plain cross-fade. */
export function routeOf({ transitions }: Motion, from: string, to: string): Transition[] {
  const routes = new Map<string, Transition[]>([[from, []]]);
  for (const [state, route] of routes) {
    if (state === to) return route;
    for (const next of transitions)
      if (next.from === state && !routes.has(next.to)) routes.set(next.to, [...route, next]);
  }
  return [{ from, to, leave: "any" }];
}
