import { groupBy } from "@crowdfarm/common";
import { type Agents, rowsById } from "@crowdfarm/crowd";
import { type Change, Changed, isCarried } from "./changes.ts";

/**
 * What some changes make of each row that they name, and of what those rows carry, in ascending order. Ids that the
 * layer lacks are passed over.
 */
export function changedRows(layer: Agents, changes: Change[]): Map<number, Changed> {
  const rowOf = rowsById(
    layer,
    changes.flatMap(({ ids }) => ids),
  );
  const { carriers = [] } = layer;
  const carried = groupBy(
    [...carriers.keys()].filter((row) => carriers[row] >= 0),
    (row) => carriers[row],
  );
  const below = (row: number): number[] => carried.get(row)?.flatMap((own) => [own, ...below(own)]) ?? [];
  const byRow = new Map<number, Changed>();
  const changedOf = (row: number) => byRow.get(row) ?? (byRow.set(row, new Changed()).get(row) as Changed);

  changes.forEach((change, place) => {
    const rows = change.ids.flatMap((id) => rowOf.get(id) ?? []);
    // A box drawn round a car selects its driver too, who is to move only once.
    const followers = new Set(isCarried(change) ? rows.flatMap(below) : []);
    for (const row of rows.filter((own) => !followers.has(own))) {
      changedOf(row).apply(change, place);
      for (const own of isCarried(change) ? below(row) : []) changedOf(own).follow(change, place, changedOf(row));
    }
  });
  return new Map([...byRow].sort(([a], [b]) => a - b));
}
