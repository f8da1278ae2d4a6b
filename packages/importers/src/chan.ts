import { decimalMarkOf, quote } from "@crowdfarm/common";
import { type Vec3, vec3At } from "@crowdfarm/geometry";
import type { AssetFiles } from "./asset-files.ts";
import { COLUMN_NAMES, placesOf } from "./columns.ts";
import { fileFault, lineFault } from "./faults.ts";
import { numbersIn, statementsOf } from "./statements.ts";
import { mainText } from "./text-file.ts";

/** A line of a Nuke .chan file. Angles are in degrees. */
export interface ChanKey {
  frame: number;
  position: Vec3;
  rotation: Vec3;
  verticalFov?: number;
}

interface Row {
  line: number;
  cells: string[];
}

const LAYOUT = "frame tx ty tz rx ry rz, and perhaps the vertical field of view";

const { frame, x, y, z, rx, ry, rz } = COLUMN_NAMES;
const COLUMNS = [frame, x, y, z, rx, ry, rz, ["vfov", "fov", "fovy", "verticalfov"]];

/** At least one key, in ascending frames. Either all have a field of view, or none has. */
export function readChan(files: AssetFiles): ChanKey[] {
  const file = files.main;
  const rows = rowsOf(mainText(files));
  const start = rows.findIndex(isKey);
  if (start < 0) throw fileFault(file, `it has no keys. Write a line for each: ${LAYOUT}.`);
  const header = rows.slice(0, start).findLast(isHeader);
  const order = header && orderIn(file, header);
  const mark = decimalMarkOf(
    rows.slice(start).map(({ cells }) => cells),
    ".",
  );

  const keys: ChanKey[] = [];
  for (const { line, cells } of rows.slice(start)) {
    const fault = (cause: string) => lineFault(file, line, cause);
    if (cells.length < 7 || cells.length > 8) throw fault(`it has ${cells.length} columns. Write ${LAYOUT}.`);
    if (order && order.length !== cells.length)
      throw fault(`it has ${cells.length} columns, but the header names ${order.length}.`);
    const values = numbersIn(file, line, order?.map((at) => cells[at]) ?? cells, 7, mark);
    const [frame] = values;
    const verticalFov = values.at(7);
    const last = keys.at(-1);
    if (last && frame <= last.frame) throw fault(`frame ${frame} follows frame ${last.frame}. Frames must ascend.`);
    if (last && (last.verticalFov === undefined) !== (verticalFov === undefined)) {
      throw fault(`it has ${cells.length} columns, unlike the lines before it. Give all a field of view, or none.`);
    }
    if (verticalFov !== undefined && (verticalFov <= 0 || verticalFov >= 180)) {
      throw fault(
        `the eighth column is the vertical field of view, and ${verticalFov} is not between 0 and 180 degrees.`,
      );
    }
    keys.push({ frame, position: vec3At(values, 1), rotation: vec3At(values, 4), verticalFov });
  }
  return keys;
}

/** Nuke parts its columns with spaces or tabs. One that has been through a spreadsheet has commas or semicolons. */
function rowsOf(source: string): Row[] {
  return [...statementsOf(source)].flatMap(({ line, words }) => {
    const text = words.join(" ");
    if (text.startsWith("//") || !/[^ ,;]/.test(text)) return [];
    // Decimal commas leave a word for each column, and none that ends in a comma.
    const hasCommas = text.split(",", 7).length === 7 && (words.length < 7 || words[0].endsWith(","));
    const cells = text.split(text.includes(";") ? ";" : hasCommas ? "," : " ");
    if (cells.at(-1) === "") cells.pop();
    return { line, cells: cells.map((cell) => cell.replaceAll('"', "").trim()) };
  });
}

/** What is above the first key is a title or a header. A line that is shaped like a key is neither, however wrong it is. */
function isKey({ cells }: Row): boolean {
  const isNumeric = (cell: string) => /^[+−-]?[.,]?\d[\d.,e+-]*$/i.test(cell);
  return (cells.length >= 7 && isNumeric(cells[0])) || 2 * cells.filter(isNumeric).length > cells.length;
}

function isHeader({ cells }: Row): boolean {
  return COLUMNS.filter((names) => placesOf(names, cells).length > 0).length >= 3;
}

/** For each column in Nuke's order, where the header has it. */
function orderIn(file: string, { line, cells }: Row): number[] {
  const order = COLUMNS.map((names) => placesOf(names, cells).at(0)).filter((at) => at !== undefined);
  const stranger = cells.find((_, at) => !order.includes(at));
  const lacksOne = COLUMNS.slice(0, 7).some((names) => placesOf(names, cells).length === 0);
  if (stranger === undefined && !lacksOne) return order;
  const cause = stranger === undefined ? "the header lacks a column" : `the column ${quote(stranger)} is not read`;
  throw lineFault(file, line, `${cause}. Write ${LAYOUT} as vfov.`);
}
