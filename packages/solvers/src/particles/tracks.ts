import { InputError, quote, suggest } from "@crowdfarm/common";
import { lastAtOrBefore, lerp } from "@crowdfarm/geometry";
import type { Table } from "@crowdfarm/importers";
import { FARTHEST } from "../fields.ts";
import { findColumns } from "./plan.ts";

/** One particle's rows, by ascending frame. It lives from the first to the last. */
export interface Track {
  id: number;
  frames: number[];
  rows: number[];
}

/** Numbers for every row of the table. */
export type Column = Float64Array;

export interface Particles {
  /** By ascending id. */
  tracks: Track[];
  position: [x: Column, y: Column, z: Column];
  /** Degrees. */
  heading?: Column;
  scale?: Column;
  /** Index into the layer's characters. */
  character?: Column;
  attributes: { name: string; values: Column | string[] }[];
}

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function readParticles(table: Table, characters: string[]): Particles {
  const columns = findColumns(table.columns);
  const fault = (row: number, cause: string) =>
    new InputError(`${quote(table.file)}, line ${table.lines[row]}: ${cause}`);
  const numbers = (column: number, kind: string, accepts: (value: number) => boolean) =>
    Float64Array.from(table.rows, (cells, row) => {
      if (NUMBER.test(cells[column]) && accepts(Number(cells[column]))) return Number(cells[column]);
      throw fault(row, `${table.columns[column]} must be ${kind}, not ${quote(cells[column])}`);
    });
  const coordinates = (column: number) =>
    numbers(column, `a number from -${FARTHEST} to ${FARTHEST}`, (value) => Math.abs(value) <= FARTHEST);
  const characterOf = (cells: string[], row: number) => {
    const cell = cells[columns.character];
    // An export puts a ' before a name that a spreadsheet would take for a formula.
    const name = characters.includes(cell) ? cell : cell.replace(/^'(?=\W)/, "");
    if (characters.includes(name)) return characters.indexOf(name);
    throw fault(row, `${quote(name)} is not among the layer's characters. ${suggest(name, characters)}`);
  };

  const ids = numbers(columns.id, "a whole number of at most 53 bits", Number.isSafeInteger);
  const frames = numbers(columns.frame, "a frame number", (value) => Math.abs(value) < 2 ** 31);
  const tracks: Track[] = [];
  for (const row of [...ids.keys()].sort((a, b) => ids[a] - ids[b] || frames[a] - frames[b])) {
    if (tracks.at(-1)?.id !== ids[row]) tracks.push({ id: ids[row], frames: [], rows: [] });
    const track = tracks[tracks.length - 1];
    if (track.frames.at(-1) === frames[row]) {
      const earlier = table.lines[track.rows[track.rows.length - 1]];
      throw fault(row, `particle ${track.id} already has frame ${frames[row]}, on line ${earlier}`);
    }
    track.frames.push(frames[row]);
    track.rows.push(row);
  }

  const known = Object.values(columns);
  return {
    tracks,
    position: [coordinates(columns.x), coordinates(columns.y), coordinates(columns.z)],
    heading: columns.heading < 0 ? undefined : coordinates(columns.heading),
    scale: columns.scale < 0 ? undefined : numbers(columns.scale, "a number above 0", (s) => s > 0 && s <= FARTHEST),
    character: columns.character < 0 ? undefined : Float64Array.from(table.rows, characterOf),
    attributes: table.columns.flatMap((name, column) => {
      if (known.includes(column)) return [];
      const cells = table.rows.map((row) => row[column]);
      // A gap in a column of numbers is a fault, not a reason to make it text.
      const isNumeric = cells.some(isQuantity) && cells.every((cell) => cell === "" || isQuantity(cell));
      return [{ name, values: isNumeric ? numbers(column, "a number, as on other lines", () => true) : cells }];
    }),
  };
}

/** A code such as 007 is text. */
function isQuantity(cell: string): boolean {
  return NUMBER.test(cell) && !/^0\d/.test(cell) && Math.abs(Number(cell)) <= Number.MAX_SAFE_INTEGER;
}

/** A column's value on any frame: on straight lines between rows, which carry on past both ends. */
export function valueAt({ frames, rows }: Track, column: Column, frame: number, mix = lerp): number {
  if (frames.length === 1) return column[rows[0]];
  const key = Math.min(lastAtOrBefore(frames, frame), frames.length - 2);
  return mix(column[rows[key]], column[rows[key + 1]], (frame - frames[key]) / (frames[key + 1] - frames[key]));
}
