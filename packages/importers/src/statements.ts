import { quote } from "@crowdfarm/common";
import { lineFault } from "./faults.ts";

/** A line of a text format that is neither blank nor a comment. */
export interface Statement {
  /** Counted from 1. */
  line: number;
  text: string;
  words: string[];
}

/** A comment runs from a `#` that starts a word. A line that ends in a backslash goes on in the next. */
export function* statementsOf(source: string): Generator<Statement> {
  const lines = source.split(/\r\n?|\n/);
  for (let i = 0; i < lines.length; i++) {
    const line = i + 1;
    let text = lines[i].trim();
    if (text === "" || text.startsWith("#")) continue;
    while (text.endsWith("\\") && i + 1 < lines.length) text = `${text.slice(0, -1)} ${lines[++i].trim()}`;
    const comment = text.search(/\s#/);
    yield { line, text, words: (comment < 0 ? text : text.slice(0, comment)).trim().split(/\s+/) };
  }
}

/** All that follows the keyword. Names may hold spaces and `#`, as in "Material #25". */
export function nameIn({ text, words }: Statement): string {
  return text.slice(words[0].length).trim();
}

export function numbersIn(file: string, line: number, words: readonly string[], least: number): number[] {
  if (words.length < least) throw lineFault(file, line, `it needs ${least} numbers and has ${words.length}.`);
  return words.map((word) => {
    const value = Number(word);
    if (Number.isFinite(Math.fround(value))) return value;
    throw lineFault(file, line, `${quote(word.slice(0, 40))} is not a number.`);
  });
}
