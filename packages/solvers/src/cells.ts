import { InputError, quote } from "@crowdfarm/common";
import type { Table } from "@crowdfarm/importers";
import { FARTHEST } from "./fields.ts";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Reads a table's columns. A fault names its line. */
export function cellsOf(table: Table) {
  const fault = (row: number, cause: string) =>
    new InputError(`${quote(table.file)}, line ${table.lines[row]}: ${cause}`);
  const numbers = (column: number, kind: string, accepts: (value: number) => boolean) =>
    Float64Array.from(table.rows, (cells, row) => {
      if (NUMBER.test(cells[column]) && accepts(Number(cells[column]))) return Number(cells[column]);
      throw fault(row, `${table.columns[column]} must be ${kind}, not ${quote(cells[column])}`);
    });
  const coordinates = (column: number) =>
    numbers(column, `a number from -${FARTHEST} to ${FARTHEST}`, (value) => Math.abs(value) <= FARTHEST);
  /** All but the `known` columns. */
  const attributes = (known: number[]) =>
    table.columns.flatMap((name, column) => {
      if (known.includes(column)) return [];
      const cells = table.rows.map((row) => row[column]);
      // A gap in a column of numbers is a fault, not a reason to make it text.
      const isNumeric = cells.some(isQuantity) && cells.every((cell) => cell === "" || isQuantity(cell));
      return [{ name, values: isNumeric ? numbers(column, "a number, as on other lines", () => true) : cells }];
    });
  return { fault, numbers, coordinates, attributes };
}

/** A code such as 007 is text. */
function isQuantity(cell: string): boolean {
  return NUMBER.test(cell) && !/^0\d/.test(cell) && Math.abs(Number(cell)) <= Number.MAX_SAFE_INTEGER;
}
