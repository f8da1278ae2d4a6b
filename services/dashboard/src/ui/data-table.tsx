import "./data-table.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import { createContext, memo, type ReactNode, useEffect, useEffectEvent, useId, useRef, useState } from "react";
import { navigate } from "../app/urls.ts";
import { useKeys } from "./keys.ts";

export interface Column<Row> {
  title: string;
  /** A track of a CSS grid. */
  width: string;
  cell: (row: Row) => ReactNode;
  /** Left out of a narrow table. */
  minor?: boolean;
  /** Its name in a `Sort`, if it can be sorted by. */
  sort?: string;
}

export interface Sort {
  by: string;
  isDescending: boolean;
}

interface Props<Row> {
  label: string;
  rows: Row[];
  /** Keep it the same array, or every row is drawn again as the table scrolls. */
  columns: Column<Row>[];
  rowHeight?: number;
  keyOf: (row: Row) => string;
  /** A URL to go to, or else what to do. */
  open: { href: (row: Row) => string } | { run: (row: Row) => void };
  /** The key of the row that is open beside the table. The keys move on from there. */
  opened?: string;
  /** Stands for the search, filters and order. When it changes, the table goes back to its top. */
  query?: string;
  sort?: Sort;
  onSort?: (sort: Sort) => void;
  /** Hears of each row that the keys move to. */
  onPoint?: (row: Row) => void;
  /** Hears which rows are in view. */
  onShown?: (rows: Row[]) => void;
}

const HEADER_HEIGHT = 30;
const NARROW_PX = 900;

/** Tells a cell whether its table is on the move. */
export const IsScrolling = createContext(false);

/** By label, so that coming back to a table finds the row that was opened. */
const cursors = new Map<string, string>();

/** Draws only the rows that are in view. A view has one, since it takes the arrow keys. */
export function DataTable<Row>({
  label,
  rows,
  columns,
  rowHeight = 34,
  keyOf,
  open,
  opened,
  query,
  sort,
  onSort,
  onPoint,
  onShown,
}: Props<Row>) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState(opened ?? cursors.get(label));
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 4,
    scrollMargin: HEADER_HEIGHT,
    scrollPaddingStart: HEADER_HEIGHT,
    useFlushSync: false,
  });
  const isNarrow = useIsNarrow(scroller);
  const items = virtualizer.getVirtualItems();
  const current = () => rows.findIndex((row) => keyOf(row) === cursor);

  function point(index: number) {
    const row = rows[index];
    if (!row) return;
    cursors.set(label, keyOf(row));
    setCursor(keyOf(row));
    virtualizer.scrollToIndex(index);
  }
  function enter(index: number, inNewTab = false) {
    if (!rows[index]) return;
    point(index);
    if ("run" in open) open.run(rows[index]);
    else if (inNewTab) window.open(open.href(rows[index]));
    else navigate(open.href(rows[index]));
  }
  function move(index: number) {
    scroller.current?.querySelector("table")?.focus({ preventScroll: true });
    point(index);
    if (rows[index]) onPoint?.(rows[index]);
  }
  useKeys(label, [
    { keys: ["j", "ArrowDown"], does: "Next row", run: () => move(current() + 1) },
    { keys: ["k", "ArrowUp"], does: "Previous row", run: () => move(current() - 1) },
    { keys: ["Home"], does: "First row", run: () => move(0) },
    { keys: ["End"], does: "Last row", run: () => move(rows.length - 1) },
    { keys: ["Enter"], does: "Open the row", run: () => enter(current()) },
  ]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the change is the cause.
  useEffect(() => void scroller.current?.scrollTo({ top: 0 }), [query]);
  const comeBack = useEffectEvent(() => point(current()));
  useEffect(() => comeBack(), []);
  useEffect(() => onShown?.(items.map(({ index }) => rows[index])), [onShown, items, rows]);

  const shown = columns.filter(({ minor }) => !(minor && isNarrow));
  const gridTemplateColumns = shown.map(({ width }) => width).join(" ");
  const active = items.find(({ index }) => keyOf(rows[index]) === cursor);
  return (
    <div ref={scroller} className="data-table">
      <table
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: a grid is a table whose rows are chosen by key.
        role="grid"
        tabIndex={0}
        aria-label={label}
        aria-rowcount={rows.length + 1}
        aria-activedescendant={active && `${id}-${active.index}`}
      >
        <thead>
          <tr style={{ gridTemplateColumns, height: HEADER_HEIGHT }}>
            {shown.map((column) => (
              <Heading key={column.title} title={column.title} by={column.sort} sort={sort} onSort={onSort} />
            ))}
          </tr>
        </thead>
        <tbody style={{ height: virtualizer.getTotalSize() }}>
          <IsScrolling value={virtualizer.isScrolling}>
            {items.map(({ index, start }) => (
              <tr
                key={keyOf(rows[index])}
                id={`${id}-${index}`}
                aria-rowindex={index + 2}
                aria-selected={index === active?.index}
                style={{ gridTemplateColumns, height: rowHeight, top: start - HEADER_HEIGHT }}
                onClick={(event) => enter(index, event.ctrlKey || event.metaKey)}
                onAuxClick={(event) => event.button === 1 && enter(index, true)}
              >
                <Cells row={rows[index]} columns={columns} isNarrow={isNarrow} />
              </tr>
            ))}
          </IsScrolling>
        </tbody>
      </table>
    </div>
  );
}

function useIsNarrow(element: { current: HTMLElement | null }): boolean {
  const [isNarrow, setIsNarrow] = useState(innerWidth <= NARROW_PX);
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setIsNarrow(contentRect.width <= NARROW_PX));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return isNarrow;
}

function Heading({ title, by, sort, onSort }: { title: string; by?: string } & Pick<Props<never>, "sort" | "onSort">) {
  if (by === undefined) return <th>{title}</th>;
  const isSorted = sort?.by === by;
  const Arrow = sort?.isDescending ? ArrowDown : ArrowUp;
  return (
    <th aria-sort={isSorted ? (sort.isDescending ? "descending" : "ascending") : undefined}>
      <button
        type="button"
        className="row"
        onClick={() => onSort?.({ by, isDescending: isSorted && !sort.isDescending })}
      >
        {title}
        {isSorted && <Arrow size={12} />}
      </button>
    </th>
  );
}

function RowCells<Row>({ row, columns, isNarrow }: { row: Row; columns: Column<Row>[]; isNarrow: boolean }) {
  return columns.map(({ title, minor, cell }) => !(minor && isNarrow) && <td key={title}>{cell(row)}</td>);
}

const Cells = memo(RowCells) as <Row>(props: Parameters<typeof RowCells<Row>>[0]) => ReactNode;
