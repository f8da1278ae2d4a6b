import { useMemo } from "react";
import { useUrlState } from "../app/urls.ts";
import type { Sort } from "../ui/data-table.tsx";

/** Rows in the order of the numeric field that the URL names. A first click puts the largest first. */
export function useSorted<Field extends string, Row extends Record<Field, number | null>>(
  rows: Row[],
  fields: readonly Field[],
) {
  const [{ sort: given, order }, setUrl] = useUrlState();
  const by = fields.find((field) => field === given);
  const isDescending = order !== "asc";
  const sorted = useMemo(() => {
    const sign = isDescending ? -1 : 1;
    return by ? rows.toSorted((a, b) => sign * ((a[by] ?? -1) - (b[by] ?? -1))) : rows;
  }, [rows, by, isDescending]);
  return {
    rows: sorted,
    sort: by && { by, isDescending },
    onSort: (next: Sort) => setUrl({ sort: next.by, order: next.by === by && isDescending ? "asc" : undefined }),
  };
}
