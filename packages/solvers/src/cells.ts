import {
  decimalMarkOf,
  InputError,
  quote,
  readDecimal,
  remembering,
  separatorAdvice,
  spelledAs,
  suggest,
} from "@crowdfarm/common";
import type { Table } from "@crowdfarm/importers";
import { FARTHEST } from "./fields.ts";

/** What spreadsheets and data frames write where a number is missing. */
const NO_NUMBER = /^(|nan|[+-]?inf(inity)?|#?n\/a|#[a-z/0]+[!?])$/i;

/** Reads a table's columns. A fault names its line. */
export function cellsOf(table: Table) {
  const mark = decimalMarkOf(table.rows, table.usualMark);
  const fault = (row: number, cause: string) =>
    new InputError(`${quote(table.file)}, ${table.lineWord ?? "line"} ${table.lines[row]}: ${cause}`);
  const numbers = (column: number, kind: string, accepts: (value: number) => boolean) =>
    Float64Array.from(table.rows, ({ [column]: cell }, row) => {
      const value = readDecimal(cell, mark);
      if (Number.isFinite(value) && accepts(value)) return value;
      const advice = separatorAdvice(cell, mark);
      throw fault(row, `${table.columns[column]} must be ${kind}, not ${quote(cell)}${advice ? `. ${advice}` : ""}`);
    });
  const coordinates = (column: number) =>
    numbers(column, `a number from -${FARTHEST} to ${FARTHEST}`, (value) => Math.abs(value) <= FARTHEST);

  /** Gives the one of the layer's `kind` of things that a row's cell names. */
  const namesAmong = (known: string[], kind: string) => {
    // An export puts a ' before a name that a spreadsheet would take for a formula.
    const find = remembering(
      (cell: string) => spelledAs(cell, known) ?? spelledAs(cell.replace(/^'(?=\W)/, ""), known),
    );
    return (cell: string, row: number): string => {
      const name = find(cell);
      if (name !== undefined) return name;
      throw fault(row, `${quote(cell)} is not among the layer's ${kind}. ${suggest(cell, known)}`);
    };
  };

  /** A code such as 007 is text, and so is the list 1,2 in a table of decimal points. */
  const isQuantity = (cell: string) =>
    Math.abs(readDecimal(cell, mark)) <= Number.MAX_SAFE_INTEGER &&
    !/^0\d/.test(cell) &&
    !(mark === "." && cell.includes(","));
  const isMiswritten = (cell: string) => separatorAdvice(cell, mark) !== undefined;
  /** All but the `known` columns. */
  const attributes = (known: number[]) =>
    table.columns.flatMap((name, column) => {
      if (known.includes(column)) return [];
      const cells = table.rows.map((row) => row[column]);
      // A gap in a column of numbers is a fault, not a reason to make it text.
      const isNumeric =
        cells.some(isQuantity) && cells.every((cell) => isQuantity(cell) || NO_NUMBER.test(cell) || isMiswritten(cell));
      return [{ name, values: isNumeric ? numbers(column, "a number, as on other lines", () => true) : cells }];
    });
  return { fault, numbers, coordinates, namesAmong, attributes };
}
