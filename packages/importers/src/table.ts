import { decodeText, messageOf, quote } from "@crowdfarm/common";
import { CsvError, parse } from "csv-parse/sync";
import type { AssetFiles } from "./asset-files.ts";
import { fileFault, lineFault } from "./faults.ts";
import { formatOf, mainBytes } from "./formats.ts";

export interface Table {
  file: string;
  columns: string[];
  rows: string[][];
  /** The line of the file on which each row starts, counted from 1. */
  lines: number[];
}

/**
 * Reads comma-, tab- or semicolon-separated text whose first row names the columns.
 * A row with too many or too few cells is a fault of the file, unless `onRagged` takes it. It is then left out.
 */
export function readTable(files: AssetFiles, onRagged?: (line: number, cause: string) => void): Table {
  const file = files.main;
  if (formatOf(file) !== "table") throw fileFault(file, "it is not a table. Use a .csv or .tsv file.");
  const text = decodeText(mainBytes(files)).replace(/\r\n?/g, "\n");
  if (text.includes("\0")) throw fileFault(file, "it is not text. Save it as CSV, in UTF-8.");

  let { rows, lines } = parseRows(file, text);
  const columns = rows.shift();
  const headerLine = lines.shift();
  if (!columns || !headerLine) throw fileFault(file, "it has no rows. Its first row must name the columns.");
  const named = new Set<string>();
  for (const column of columns) {
    if (column !== "" && named.has(column))
      throw lineFault(file, headerLine, `there are two columns ${quote(column)}. Rename one.`);
    named.add(column);
  }
  const fits = rows.map((row) => row.length === columns.length);
  for (let row = fits.indexOf(false); row >= 0; row = fits.indexOf(false, row + 1)) {
    const cause = `it has ${rows[row].length} cells, but there are ${columns.length} columns.`;
    if (!onRagged) throw lineFault(file, lines[row], cause);
    onRagged(lines[row], cause);
  }
  rows = rows.filter((_, row) => fits[row]);
  lines = lines.filter((_, row) => fits[row]);
  if (!named.has("")) return { file, columns, rows, lines };
  // Trailing commas and a data frame's index make columns with no name.
  const withNames = (cells: string[]) => cells.filter((_, column) => columns[column] !== "");
  return { file, columns: withNames(columns), rows: rows.map(withNames), lines };
}

function parseRows(file: string, text: string): Pick<Table, "rows" | "lines"> {
  let records: string[][];
  try {
    records = parse(text, { delimiter: delimiterOf(text), trim: true, relax_column_count: true });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw lineFault(file, Number(error.lines), `its quotes do not pair up (${messageOf(error).split(":")[0]}).`);
  }
  const rows: string[][] = [];
  const lines: number[] = [];
  let line = 1;
  for (const record of records) {
    if (record.some((cell) => cell !== "")) {
      rows.push(record);
      lines.push(line);
    }
    line++;
    for (const cell of record) if (cell.includes("\n")) line += cell.split("\n").length - 1;
  }
  return { rows, lines };
}

/** Whichever the header has most of, outside quotes. */
function delimiterOf(text: string): string {
  const header = (/\S.*/.exec(text)?.[0] ?? "").replace(/"[^"]*"/g, "");
  const countOf = (delimiter: string) => header.split(delimiter).length;
  return [",", "\t", ";"].reduce((best, delimiter) => (countOf(delimiter) > countOf(best) ? delimiter : best));
}
