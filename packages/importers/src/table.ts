import { counted, type DecimalMark, LIMITS, messageOf, quote, theLimit } from "@crowdfarm/common";
import { CsvError, parse } from "csv-parse/sync";
import type { AssetFiles } from "./asset-files.ts";
import { fileFault, lineFault } from "./faults.ts";
import { formatOf } from "./formats.ts";
import { findHeader, type Header, type HeaderTest, namesPlaces } from "./table-header.ts";
import { mainText } from "./text-file.ts";

export interface Table {
  file: string;
  columns: string[];
  rows: string[][];
  /** The line of the file on which each row starts, counted from 1. */
  lines: number[];
  /** What its decimals have unless its cells show otherwise. Semicolons are used with either mark. */
  usualMark: DecimalMark;
  /** What `lines` count, in a file that is not text. */
  lineWord?: "point";
}

export interface TableOptions {
  /** By default, the header is the line that names the columns x and z. */
  isHeader?: HeaderTest;
  /** Takes a row with too many or too few cells, which is then left out. Without this, it is a fault of the file. */
  onRagged?(line: number, cause: string): void;
}

/** Reads comma-, tab- or semicolon-separated text. Cells stay text. */
export function readTable(files: AssetFiles, { isHeader = namesPlaces, onRagged }: TableOptions = {}): Table {
  const file = files.main;
  if (formatOf(file) !== "table") throw fileFault(file, "it is not a table. Use a .csv or .tsv file.");
  const text = mainText(files).replace(/\r\n?/g, "\n");
  const header = findHeader(file, text, isHeader);
  const records = header && parseRecords(file, text, header);
  if (!header || !records?.rows.length) throw fileFault(file, "it has no rows. It needs one that names the columns.");

  const names = records.rows[0].map((name) => name.trim());
  // Trailing delimiters and a data frame's index make columns with no name.
  const named = [...names.keys()].filter((column) => names[column] !== "");
  const columns = named.map((column) => names[column]);
  checkColumns(file, header.line, columns);

  const [body, bodyLines] = [records.rows.slice(1), records.lines.slice(1)];
  // In only some rows, a cell too many may as well come of a comma in another cell.
  const allTrail = body.every((cells) => cells.length === names.length + 1 && cells[names.length] === "");
  const [least, most] = [(named.at(-1) ?? 0) + 1, names.length + Number(allTrail)];
  const table: Table = { file, columns, rows: [], lines: [], usualMark: header.delimiter === ";" ? undefined : "." };
  body.forEach((cells, row) => {
    if (cells.length >= least && cells.length <= most) {
      table.rows.push(cells.length === named.length ? cells : named.map((column) => cells[column]));
      table.lines.push(bodyLines[row]);
      return;
    }
    const advice =
      cells.length > most && header.delimiter === "," ? " Put quotes round a cell that holds a comma." : "";
    const cause = `it has ${counted(cells.length, "cell")}, but there are ${names.length} columns.${advice}`;
    if (!onRagged) throw lineFault(file, bodyLines[row], cause);
    onRagged(bodyLines[row], cause);
  });
  return table;
}

function checkColumns(file: string, line: number, columns: string[]): void {
  if (columns.length > LIMITS.tableColumns)
    throw lineFault(file, line, `it is over ${theLimit("tableColumns", "columns")}.`);
  const twice = columns.find((column, at) => columns.indexOf(column) < at);
  if (twice !== undefined) throw lineFault(file, line, `there are two columns ${quote(twice)}. Rename one.`);
}

/** From the header on, without the empty rows. */
function parseRecords(file: string, source: string, header: Header): Pick<Table, "rows" | "lines"> {
  const text = source.slice(header.offset);
  const lineAt = (offset: number) => header.line + breaksIn(text.slice(0, offset));
  // The second is what decoding leaves of a byte that is not UTF-8.
  const stray = text.search(/[\0\uFFFD]/);
  if (stray >= 0) throw lineFault(file, lineAt(stray), 'it is not text in UTF-8. Save it as "CSV UTF-8".');

  let records: string[][];
  try {
    records = parse(text, { delimiter: header.delimiter, trim: true, relax_column_count: true });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const line = header.line + Number(error.lines) - 1;
    throw lineFault(file, line, `its quotes do not pair up (${messageOf(error).split(":")[0]}).`);
  }
  // The parser can count lines, but then takes half as long again.
  const rows: string[][] = [];
  const lines: number[] = [];
  let line = header.line;
  for (const record of records) {
    if (record.some((cell) => cell !== "")) {
      rows.push(record);
      lines.push(line);
    }
    line += record.reduce((sum, cell) => sum + breaksIn(cell), 1);
  }
  return { rows, lines };
}

function breaksIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
