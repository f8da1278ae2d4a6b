import { EARLIEST, mergedTimes } from "./attribute.ts";
import { COST } from "./file/budget.ts";
import type { Prim } from "./prim.ts";

/** What lies below these is theirs to use, and is not in the scene by itself. */
const CLOSED_TYPES = new Set(["PointInstancer", "Material", "NodeGraph"]);

/** `top` and the defined, active prims below it, depth first. `enters` can keep the walk out of more. */
export function traverse(top: Prim, enters = (_prim: Prim) => true): Prim[] {
  const prims: Prim[] = [];
  const waiting = [top];
  for (let prim = waiting.pop(); prim; prim = waiting.pop()) {
    if (!prim.isActive) {
      prim.warn("Inactive prims are left out.");
      continue;
    }
    prims.push(prim);
    if (!CLOSED_TYPES.has(prim.type) && enters(prim)) for (const child of prim.children.reverse()) waiting.push(child);
  }
  top.stage.budget.spend(COST.text * prims.length);
  return prims;
}

/** By its own `visibility` alone. A prim with no type has none. */
export function isSwitchedOn(prim: Prim, time = EARLIEST): boolean {
  return prim.type === "" || prim.word("visibility", time) !== "invisible";
}

export function isVisibleAt(prim: Prim, time: number): boolean {
  return prim.lineage.every((own) => isSwitchedOn(own, time));
}

/** The times at which its visibility may change. */
export function visibilityTimes(prim: Prim): number[] {
  return mergedTimes(prim.lineage.map((own) => own.times(["visibility"])));
}

/** As `traverse`, without what is invisible at all times. */
export function traverseVisible(top: Prim, enters = (_prim: Prim) => true): Prim[] {
  return traverse(top, (prim) => isEverOn(prim) && enters(prim)).filter((prim) => {
    if (isEverOn(prim)) return true;
    prim.warn("Invisible prims are left out.");
    return false;
  });
}

function isEverOn(prim: Prim): boolean {
  return [EARLIEST, ...prim.times(["visibility"])].some((time) => isSwitchedOn(prim, time));
}

export function purposeOf(prim: Prim): string {
  return prim.lineage.find((own) => own.type !== "" && own.word("purpose"))?.word("purpose") ?? "default";
}
