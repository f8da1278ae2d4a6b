import { InputError, quote, remembering, spelledAs } from "@crowdfarm/common";
import type { Agents } from "@crowdfarm/crowd";
import { DEGREES, type Vec3 } from "@crowdfarm/geometry";
import type { Table } from "@crowdfarm/importers";
import { cellsOf } from "../cells.ts";
import { type Bowl, findColumns } from "./plan.ts";
import { blocksOf, footing, inArc, MOST_NUMBERED, rowsOf, seatsIn } from "./tiers.ts";

export interface Seat {
  id: number;
  /** Of the feet. */
  position: Vec3;
  /** Radians. */
  heading: number;
  tier?: number;
  /** As its table names it. */
  section?: string;
}

export interface Seating {
  seats: Seat[];
  /** What arcs are measured about. */
  center: Vec3;
  /** With a value for each seat. */
  attributes: Agents["attributes"];
}

export function bowlSeating(bowl: Bowl): Seating {
  const { center, seat: width } = bowl;
  const blocks = blocksOf(bowl);
  const seats: Seat[] = [];
  const rows: number[] = [];
  for (const row of rowsOf(bowl)) {
    blocks.forEach((block, number) => {
      const count = seatsIn(bowl, block, row);
      for (let seat = 0; seat < count; seat++) {
        const along = 0.5 + ((seat + 0.5 - count / 2) * width) / block.length(footing(row));
        const { x, z, heading } = block.at(footing(row), along);
        if (!inArc(bowl.tiers[row.tier].arc, x, z)) continue;
        const id = [row.row, number, seat].reduce((high, low) => high * MOST_NUMBERED + low, row.tier);
        seats.push({ id, position: [center[0] + x, center[1] + row.height, center[2] + z], heading, tier: row.tier });
        rows.push(row.row);
      }
    });
  }
  const tiers = Float64Array.from(seats, ({ tier = 0 }) => tier);
  return {
    seats,
    center,
    attributes: [
      { name: "tier", values: tiers },
      { name: "row", values: Float64Array.from(rows) },
    ],
  };
}

/** With no ids, seats are numbered from 0 in the table's order. With no headings and no target, they face their middle. */
export function tableSeating(table: Table, target: Vec3 | undefined, sections: string[]): Seating {
  if (table.rows.length === 0) throw new InputError(`${quote(table.file)} has no rows`);
  const columns = findColumns(table.columns);
  const { fault, numbers, coordinates, attributes } = cellsOf(table);
  const [xs, ys, zs] = [columns.x, columns.y, columns.z].map(coordinates);
  const ids =
    columns.id < 0 ? undefined : numbers(columns.id, "a whole number of at most 53 bits", Number.isSafeInteger);
  const headings = columns.heading < 0 ? undefined : coordinates(columns.heading);
  const middle = (values: Float64Array) =>
    (values.reduce((a, b) => Math.min(a, b), Infinity) + values.reduce((a, b) => Math.max(a, b), -Infinity)) / 2;
  const center = target ?? [middle(xs), 0, middle(zs)];
  const sectionOf = remembering((cell: string | undefined) => (cell ? (spelledAs(cell, sections) ?? cell) : undefined));
  const lineOf = new Map<number, number>();
  const seats = table.rows.map((cells, row): Seat => {
    const id = ids?.[row] ?? row;
    if (lineOf.has(id))
      throw fault(row, `the seat ${quote(cells[columns.id])} is on ${table.lineWord ?? "line"} ${lineOf.get(id)} too`);
    lineOf.set(id, table.lines[row]);
    const heading = headings ? headings[row] * DEGREES : Math.atan2(center[0] - xs[row], center[2] - zs[row]);
    return { id, position: [xs[row], ys[row], zs[row]], heading, section: sectionOf(cells[columns.section]) };
  });
  const own = attributes(Object.values(columns));
  const tiers = own.find(({ name }) => name.toLowerCase() === "tier")?.values;
  return { seats: seats.map((seat, row) => ({ ...seat, tier: tiers && Number(tiers[row]) })), center, attributes: own };
}
