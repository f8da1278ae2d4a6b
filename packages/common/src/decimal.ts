// Numbers as people and spreadsheets write them, with a decimal point or a decimal comma.
import { quote } from "./text.ts";

/** Undefined where a file does not tell which it uses. */
export type DecimalMark = "." | "," | undefined;

const DECIMAL = /^[+−-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
/** `1,250` is a decimal in one country, and over a thousand in the next. */
const EITHER = /^[+−-]?[1-9]\d{0,2}([.,])\d{3}$/;
const GROUPED = /^[+−-]?[1-9]\d{0,2}([.,'’\s]\d{3})+([.,]\d+)?$/;

/** NaN for what is no number, and for what may hold a thousands separator because it does not have the file's `mark`. */
export function readDecimal(text: string, mark: DecimalMark): number {
  if (!DECIMAL.test(text) || text.endsWith(",")) return Number.NaN;
  const doubtful = EITHER.exec(text)?.[1];
  if (doubtful !== undefined && doubtful !== mark) return Number.NaN;
  const value = Number(text);
  return Number.isNaN(value) ? Number(text.replace(",", ".").replace("−", "-")) : value;
}

/** The sentence to add where `readDecimal` has refused a text for its separators. */
export function separatorAdvice(text: string, mark: DecimalMark): string | undefined {
  if (!GROUPED.test(text) || !Number.isNaN(readDecimal(text, mark))) return undefined;
  if (!EITHER.test(text)) return "Leave out thousands separators";
  return `It may be a decimal or have a thousands separator: write ${quote(`${text}0`)} or ${quote(text.replace(/[.,]/, ""))}`;
}

/** The one mark in those of a file's cells that can only be decimals, or else the `usual` one of its kind of file. */
export function decimalMarkOf(rows: readonly (readonly string[])[], usual: DecimalMark): DecimalMark {
  const shows = (mark: string) =>
    rows.some((cells) => cells.some((cell) => cell.includes(mark) && !Number.isNaN(readDecimal(cell, undefined))));
  const hasCommas = shows(",");
  if (hasCommas === shows(".")) return usual;
  return hasCommas ? "," : ".";
}
