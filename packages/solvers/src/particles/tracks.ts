import { lastAtOrBefore, lerp } from "@crowdfarm/geometry";
import type { Table } from "@crowdfarm/importers";
import { cellsOf } from "../cells.ts";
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

export function readParticles(table: Table, characters: string[]): Particles {
  const columns = findColumns(table.columns);
  const { fault, numbers, coordinates, namesAmong, attributes } = cellsOf(table);
  const characterIn = namesAmong(characters, "characters");
  const characterOf = (cells: string[], row: number) => characters.indexOf(characterIn(cells[columns.character], row));

  const ids = numbers(columns.id, "a whole number of at most 53 bits", Number.isSafeInteger);
  const frames = numbers(columns.frame, "a frame number", (value) => Math.abs(value) < 2 ** 31);
  const tracks: Track[] = [];
  for (const row of [...ids.keys()].sort((a, b) => ids[a] - ids[b] || frames[a] - frames[b])) {
    if (tracks.at(-1)?.id !== ids[row]) tracks.push({ id: ids[row], frames: [], rows: [] });
    const track = tracks[tracks.length - 1];
    if (track.frames.at(-1) === frames[row]) {
      const earlier = table.lines[track.rows[track.rows.length - 1]];
      throw fault(
        row,
        `particle ${track.id} already has frame ${frames[row]}, on ${table.lineWord ?? "line"} ${earlier}`,
      );
    }
    track.frames.push(frames[row]);
    track.rows.push(row);
  }

  return {
    tracks,
    position: [coordinates(columns.x), coordinates(columns.y), coordinates(columns.z)],
    heading: columns.heading < 0 ? undefined : coordinates(columns.heading),
    scale: columns.scale < 0 ? undefined : numbers(columns.scale, "a number above 0", (s) => s > 0 && s <= FARTHEST),
    character: columns.character < 0 ? undefined : Float64Array.from(table.rows, characterOf),
    attributes: attributes(Object.values(columns)),
  };
}

/** A column's value on any frame: on straight lines between rows, which carry on past both ends. */
export function valueAt({ frames, rows }: Track, column: Column, frame: number, mix = lerp): number {
  if (frames.length === 1) return column[rows[0]];
  const key = Math.min(lastAtOrBefore(frames, frame), frames.length - 2);
  return mix(column[rows[key]], column[rows[key + 1]], (frame - frames[key]) / (frames[key + 1] - frames[key]));
}
