import { quote } from "@crowdfarm/common";
import type { TableSummary } from "@crowdfarm/importers/summary";

export const POSITION_COLUMNS = {
  x: ["x", "p.x", "px", "tx"],
  y: ["y", "p.y", "py", "ty"],
  z: ["z", "p.z", "pz", "tz"],
};

/** A kind of table, from the names that each of its columns goes by, in lower case. Any other is an attribute of the user's. */
export function tableOf<Key extends string>(names: Record<Key, string[]>, required: NoInfer<Key>[]) {
  /** Where each known column stands, or -1. */
  function findColumns(header: readonly string[]): Record<Key, number> {
    const folded = header.map((name) => name.toLowerCase());
    const find = (own: string[]) => own.map((name) => folded.indexOf(name)).find((at) => at >= 0) ?? -1;
    return Object.fromEntries(Object.entries<string[]>(names).map(([key, own]) => [key, find(own)])) as Record<
      Key,
      number
    >;
  }

  function missingColumns({ file, columns }: TableSummary): string | undefined {
    const found = findColumns(columns);
    const missing = required.filter((name) => found[name] < 0);
    if (missing.length === 0) return undefined;
    return `${quote(file)} has no column ${missing.join(", ")}. Its header must name ${required.join(", ")}, and reads ${columns.map(quote).join(", ")}.`;
  }
  return { findColumns, missingColumns };
}
