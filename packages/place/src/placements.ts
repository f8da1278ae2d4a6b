// Root transforms, from a spec, a table or a glTF's nodes. No geometry is read.
import { InputError, LIMITS, quote, type Stream, theLimit } from "@crowdfarm/common";
import type { Agents } from "@crowdfarm/crowd";
import { makeTransform, quatFromEuler } from "@crowdfarm/geometry";
import type { Table } from "@crowdfarm/importers";
import { cellsOf, drawWeighted } from "@crowdfarm/solvers";
import type { Choice } from "@crowdfarm/solvers/plan";
import { findColumns, type PlacementSpec } from "./plan.ts";

interface Placement {
  id: number;
  /** Among the layer's placed elements. */
  element: number;
  /** With an even scale. */
  transform: number[];
  /** The element's frame that plays on the layer's first. */
  start?: number;
}

export interface Placements {
  list: Placement[];
  /** With a value for each placement. */
  attributes: Agents["attributes"];
}

/** The elements that a layer places, and the numbers by which a placement that names none draws one. */
export interface Stock {
  elements: Choice;
  random: Stream;
}

export function elementAt({ elements, random }: Stock, id: number, name: string | undefined): number {
  if (name !== undefined) return elements.findIndex((element) => element.name === name);
  return drawWeighted(elements, random(id));
}

export function checkCount(count: number, file: string): void {
  if (count === 0) throw new InputError(`${quote(file)} holds no placements`);
  if (count > LIMITS.placements)
    throw new InputError(`${quote(file)} holds ${count}, over ${theLimit("placements", "placements")}`);
}

export function listedPlacements(specs: PlacementSpec[], stock: Stock): Placements {
  const list = specs.map(({ id, element, position, rotation, scale, start }, index) => ({
    id: id ?? index,
    element: elementAt(stock, id ?? index, element),
    transform: makeTransform(position, quatFromEuler(rotation), [scale, scale, scale]),
    start,
  }));
  return { list, attributes: [] };
}

export function tablePlacements(table: Table, stock: Stock): Placements {
  checkCount(table.rows.length, table.file);
  const columns = findColumns(table.columns);
  const { fault, numbers, coordinates, namesAmong, attributes } = cellsOf(table);
  const optional = (column: number, read: (column: number) => Float64Array) => (column < 0 ? undefined : read(column));
  const [x, y, z, rx, ry, rz] = (["x", "y", "z", "rx", "ry", "rz"] as const).map((name) =>
    optional(columns[name], coordinates),
  );
  const [ids, starts] = [columns.id, columns.start].map((column) =>
    optional(column, (at) => numbers(at, "a whole number", Number.isSafeInteger)),
  );
  const scales = optional(columns.scale, (at) => numbers(at, "a number above 0", (value) => value > 0 && value < 1e7));

  const lineOf = new Map<number, number>();
  const elementIn = namesAmong(
    stock.elements.map(({ name }) => name),
    "elements",
  );
  const specs = table.rows.map((cells, row): PlacementSpec => {
    const [id, element] = [ids?.[row] ?? row, cells[columns.element] || undefined];
    if (lineOf.has(id)) throw fault(row, `the id ${id} is on ${table.lineWord ?? "line"} ${lineOf.get(id)} too`);
    lineOf.set(id, table.lines[row]);
    return {
      id,
      element: element && elementIn(element, row),
      position: [x?.[row] ?? 0, y?.[row] ?? 0, z?.[row] ?? 0],
      rotation: [rx?.[row] ?? 0, ry?.[row] ?? 0, rz?.[row] ?? 0],
      scale: scales?.[row] ?? 1,
      start: starts?.[row],
    };
  });
  return { ...listedPlacements(specs, stock), attributes: attributes(Object.values(columns)) };
}
