import { pairOf } from "@crowdfarm/spec";
import type { Inventory } from "@crowdfarm/spec/api";

export interface InventoryProps {
  runId: string;
  inventory: Inventory;
}

export type Pair = ReturnType<typeof pairOf> & { index: number; character: string; clip: string };

const lists = new WeakMap<Inventory, Pair[]>();

/** Every clip of the first character, then of the second. The tabs share one list. */
export function pairsOf(inventory: Inventory): Pair[] {
  const { characters, clips } = inventory;
  const pairs =
    lists.get(inventory) ??
    characters.flatMap(({ name: character }, row) =>
      clips.map(({ name: clip }, column) => {
        const { footSlide, penetration, gap, faults } = pairOf(inventory, row, column);
        return { index: row * clips.length + column, character, clip, footSlide, penetration, gap, faults };
      }),
    );
  lists.set(inventory, pairs);
  return pairs;
}

export interface Tally {
  name: string;
  covered: number;
  gaps: number;
  /** How many have each fault. */
  footSlide: number;
  penetration: number;
}

export function tally(inventory: Inventory, by: "clip" | "character"): Tally[] {
  const tallies = new Map<string, Tally>();
  for (const { [by]: name, gap, faults } of pairsOf(inventory)) {
    const own = tallies.get(name) ?? { name, covered: 0, gaps: 0, footSlide: 0, penetration: 0 };
    tallies.set(name, own);
    own[gap === null ? "covered" : "gaps"]++;
    for (const fault of faults) own[fault]++;
  }
  return [...tallies.values()];
}
