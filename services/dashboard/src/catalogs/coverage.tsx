import { counted } from "@crowdfarm/common";
import { useMemo } from "react";
import { urls, useUrlState } from "../app/urls.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { figure, percent } from "../ui/format.ts";
import { matcher, SearchBox } from "../ui/search-box.tsx";
import { Count } from "./measure.tsx";
import { type InventoryProps, type Tally, tally } from "./pair-list.ts";
import { useSorted } from "./use-sorted.ts";

const COUNTS = ["covered", "gaps", "footSlide", "penetration"] as const;
const width = "minmax(96px, 0.6fr)";

const COLUMNS: Column<Tally>[] = [
  { title: "Name", width: "minmax(0, 2fr)", cell: ({ name }) => <strong>{name}</strong> },
  {
    title: "Covered",
    width,
    sort: "covered",
    cell: ({ covered, gaps }) => `${figure(covered)} of ${figure(covered + gaps)}`,
  },
  { title: "Gaps", width, sort: "gaps", cell: ({ gaps }) => <Count count={gaps} tone="bad" /> },
  { title: "Foot slide", width, sort: "footSlide", cell: (row) => <Count count={row.footSlide} tone="warn" /> },
  { title: "Penetration", width, sort: "penetration", cell: (row) => <Count count={row.penetration} tone="warn" /> },
];

/** A row for each clip, or for each character. */
export function Coverage({ runId, inventory }: InventoryProps) {
  const [{ by: given, search = "", sort, order }, setUrl] = useUrlState();
  const by = given === "character" ? given : "clip";
  const all = useMemo(() => tally(inventory, by), [inventory, by]);
  const found = useMemo(() => all.filter(({ name }) => matcher(search)(name)), [all, search]);
  const { characters, clips } = inventory;
  const covered = all.reduce((sum, row) => sum + row.covered, 0);
  return (
    <>
      <div className="toolbar">
        <SearchBox label={`Search ${by}s`} value={search} onChange={(text) => setUrl({ search: text })} />
        <select className="filter" aria-label="Rows" value={by} onChange={({ target }) => setUrl({ by: target.value })}>
          <option value="clip">By clip</option>
          <option value="character">By character</option>
        </select>
        <span className="push muted">
          {counted(characters.length, "character")} by {counted(clips.length, "clip")},{" "}
          {percent(covered / (characters.length * clips.length))} covered
        </span>
      </div>
      <DataTable
        label="Coverage"
        columns={COLUMNS}
        keyOf={({ name }) => name}
        open={{ href: ({ name }) => urls.catalog(runId, by === "clip" ? "sheets" : "faults", { [by]: name }) }}
        query={[by, search, sort, order].join()}
        {...useSorted(found, COUNTS)}
      />
    </>
  );
}
