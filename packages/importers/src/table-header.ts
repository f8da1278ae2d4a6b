// Finds a table's header below whatever a person or an exporter has put above it.
import { LIMITS } from "@crowdfarm/common";
import { COLUMN_NAMES, placesOf } from "./columns.ts";
import { lineFault } from "./faults.ts";
import { linesOf } from "./text-file.ts";

export interface Header {
  /** Counted from 1. */
  line: number;
  /** Of its first character in the text. */
  offset: number;
  delimiter: string;
}

export type HeaderTest = (cells: string[]) => boolean;

/** Particles, seats and placements all say where. */
export const namesPlaces: HeaderTest = (cells) =>
  [COLUMN_NAMES.x, COLUMN_NAMES.z].every((names) => placesOf(names, cells).length > 0);

const DELIMITERS = [",", "\t", ";"];
/** How many lines that are not blank may stand above a header. */
const MOST_ABOVE = 50;
/** A line with this many cells filled is more than a title, or a label with its value. */
const ROW_CELLS = 3;

interface Candidate extends Header {
  text: string;
  cells: string[];
}

const isComment = ({ text }: Candidate) => /^"?#/.test(text);
const filled = (cells: string[]) => cells.filter((cell) => cell !== "").length;

/** The first line that passes the test. Failing that, the first with several cells, so that a refusal can quote it. */
export function findHeader(file: string, source: string, isHeader: HeaderTest): Header | undefined {
  const candidates = candidatesIn(source);
  const plain = candidates.filter((candidate) => !isComment(candidate));
  // NumPy writes its header as a comment.
  const header =
    [...plain, ...candidates.filter(isComment)].find(({ cells }) => isHeader(cells)) ??
    plain.find(({ cells }) => filled(cells) > 1) ??
    candidates.at(0);
  if (!header) return undefined;
  const least = Math.max(2, Math.min(ROW_CELLS, filled(header.cells)));
  const row = plain.find(({ line, text }) => {
    const cells = cellsIn(text, header.delimiter);
    return line < header.line && cells.length === header.cells.length && filled(cells) >= least;
  });
  if (row)
    throw lineFault(
      file,
      row.line,
      `it looks like a row, but the header is on line ${header.line}. Move or delete it.`,
    );
  return { ...header, offset: header.offset + (/^#[ \t]*/.exec(header.text)?.[0].length ?? 0) };
}

function candidatesIn(source: string): Candidate[] {
  const candidates: Candidate[] = [];
  let delimiters = DELIMITERS;
  for (const { line, offset, text } of linesOf(source)) {
    // Excel's way to name the delimiter.
    const named = line === 1 ? /^"?sep=([^"\w])/i.exec(text) : null;
    if (named) delimiters = [named[1]];
    if (named || !/[^\s,;"]/.test(text)) continue;
    const [best] = delimiters
      .map((delimiter) => ({ line, offset, text, delimiter, cells: cellsIn(text, delimiter) }))
      .sort((a, b) => b.cells.length - a.cells.length);
    if (candidates.push(best) > MOST_ABOVE) break;
  }
  return candidates;
}

/** Roughly, since a title need not be CSV: a delimiter in quotes is dropped with them. */
function cellsIn(text: string, delimiter: string): string[] {
  const bare = text.replace(/"([^"]*)"/g, (_, inner: string) => inner.replaceAll(delimiter, ""));
  return bare.split(delimiter, LIMITS.tableColumns + 1).map((cell) => cell.trim());
}
