import { type DecimalMark, quote, readDecimal, separatorAdvice } from "@crowdfarm/common";
import { lineFault } from "./faults.ts";
import { linesOf } from "./text-file.ts";

/** A line of a text format that is neither blank nor a comment. */
export interface Statement {
  /** Counted from 1. */
  line: number;
  text: string;
  words: string[];
}

/** A comment runs from a `#` that starts a word. A line that ends in a backslash goes on in the next. */
export function* statementsOf(source: string): Generator<Statement> {
  let pieces: string[] = [];
  let first = 0;
  for (const { line, text: written } of linesOf(source)) {
    if (pieces.length > 0 && line > first + pieces.length) yield* ended();
    const text = written.trim();
    if (pieces.length === 0) {
      if (text === "" || text.startsWith("#")) continue;
      first = line;
    }
    const goesOn = text.endsWith("\\");
    pieces.push(goesOn ? text.slice(0, -1) : text);
    if (!goesOn) yield* ended();
  }
  yield* ended();

  function ended(): Statement[] {
    const text = pieces.join(" ").trim();
    pieces = [];
    const comment = text.search(/\s#/);
    const words = (comment < 0 ? text : text.slice(0, comment)).trim().split(/\s+/);
    return text === "" ? [] : [{ line: first, text, words }];
  }
}

/** All that follows the keyword. Names may hold spaces and `#`, as in "Material #25". */
export function nameIn({ text, words }: Statement): string {
  return text.slice(words[0].length).trim();
}

/** Programs write a decimal comma under some locales, but no thousands separator. Only a `mark` makes "1,250" doubtful. */
export function numbersIn(
  file: string,
  line: number,
  words: readonly string[],
  least: number,
  mark?: DecimalMark,
): number[] {
  if (words.length < least) throw lineFault(file, line, `it needs ${least} numbers and has ${words.length}.`);
  return words.map((word) => {
    // `Number` alone is much the faster, and reads nearly every word of a large mesh.
    let value = mark ? Number.NaN : Number(word);
    if (Number.isNaN(value)) value = readDecimal(word, mark ?? ",");
    if (Number.isFinite(Math.fround(value))) return value;
    const advice = separatorAdvice(word, mark);
    throw lineFault(file, line, `${quote(word.slice(0, 40))} is not a number.${advice ? ` ${advice}.` : ""}`);
  });
}
