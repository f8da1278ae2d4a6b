import { counted } from "@crowdfarm/common";
import { CLIP_FAULTS } from "@crowdfarm/spec";
import { CircleCheck } from "lucide-react";
import { useMemo } from "react";
import { urls, useUrlState } from "../app/urls.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Filter } from "../ui/filter.tsx";
import { Empty } from "../ui/states.tsx";
import { centimetres, Measure } from "./measure.tsx";
import { type InventoryProps, type Pair, pairsOf } from "./pair-list.ts";
import { useSorted } from "./use-sorted.ts";

const COLUMNS: Column<Pair>[] = [
  { title: "Character", width: "minmax(0, 1fr)", cell: ({ character }) => <strong>{character}</strong> },
  { title: "Clip", width: "minmax(0, 1.5fr)", cell: ({ clip }) => clip },
  { title: "Foot slide", width: "104px", sort: "footSlide", cell: (pair) => <Measure pair={pair} of="footSlide" /> },
  {
    title: "Penetration",
    width: "104px",
    sort: "penetration",
    cell: (pair) => <Measure pair={pair} of="penetration" />,
  },
  {
    title: "Gap",
    width: "minmax(0, 2fr)",
    cell: ({ gap }) => (
      <span className="toned" data-tone="bad" title={gap ?? undefined}>
        {gap}
      </span>
    ),
  },
];

const LISTS: Record<string, { label: string; has: (pair: Pair) => boolean }> = {
  wrong: { label: "Faults and gaps", has: ({ gap, faults }) => gap !== null || faults.length > 0 },
  footSlide: { label: "Foot slide", has: ({ faults }) => faults.includes("footSlide") },
  penetration: { label: "Penetration", has: ({ faults }) => faults.includes("penetration") },
  gaps: { label: "Gaps", has: ({ gap }) => gap !== null },
  all: { label: "Every pair", has: () => true },
};

/** A row for each clip on each character. */
export function Pairs({ runId, inventory }: InventoryProps) {
  const [{ list: given = "", character, clip, sort, order }, setUrl] = useUrlState();
  const list = Object.hasOwn(LISTS, given) ? given : "wrong";
  const found = useMemo(() => {
    const isChosen = (pair: Pair) =>
      (character ?? pair.character) === pair.character && (clip ?? pair.clip) === pair.clip;
    return pairsOf(inventory).filter((pair) => isChosen(pair) && LISTS[list].has(pair));
  }, [inventory, list, character, clip]);
  const sorted = useSorted(found, CLIP_FAULTS);
  const { characters, clips, allow } = inventory;
  const names = (items: { name: string }[]) => items.map(({ name }) => name);
  return (
    <>
      <div className="toolbar">
        <select
          className="filter"
          aria-label="List"
          value={list}
          onChange={({ target }) => setUrl({ list: target.value })}
        >
          {Object.entries(LISTS).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <Filter
          label="Character"
          value={character}
          options={names(characters)}
          onChange={(name) => setUrl({ character: name })}
        />
        <Filter label="Clip" value={clip} options={names(clips)} onChange={(name) => setUrl({ clip: name })} />
        <span className="push muted">
          {counted(found.length, "pair")}. Allowed: {centimetres(allow.footSlide)} of slide,{" "}
          {centimetres(allow.penetration)} of penetration
        </span>
      </div>
      {found.length > 0 ? (
        <DataTable
          label="Pairs"
          columns={COLUMNS}
          keyOf={({ index }) => String(index)}
          open={{ href: (pair) => urls.catalog(runId, "sheets", { clip: pair.clip, character: pair.character }) }}
          query={[list, character, clip, sort, order].join()}
          {...sorted}
        />
      ) : (
        <Empty icon={CircleCheck} title="Nothing to list">
          <p>Choose “Every pair” to see what was measured.</p>
        </Empty>
      )}
    </>
  );
}
