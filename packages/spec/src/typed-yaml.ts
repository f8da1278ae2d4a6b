// YAML as editors and web pages leave it: with any line ends, and indented with tabs or no-break spaces.
import { canonicalJson } from "@crowdfarm/common";
import { SpecError } from "./faults.ts";
import { refusal } from "./yaml-document.ts";

const TAB_WIDTHS = [2, 4, 8];
/** Characters. Each width is another parse, and nobody types more than this. */
const LONGEST_TYPED = 2 ** 18;

/** Valid YAML is read as it is. Any other is read with spaces in place of what only looks like them. */
export function readTyped(typed: string, read: (text: string) => unknown): unknown {
  if (typed.includes("\0"))
    throw refusal("the spec is not text, or is UTF-16 with no byte-order mark. Use a YAML or JSON file in UTF-8");
  const attempt = (text: string) => {
    try {
      return read(text);
    } catch (error) {
      if (error instanceof SpecError) return error;
      throw error;
    }
  };
  const text = typed.replace(/\r\n?/g, "\n");
  const asTyped = attempt(text);
  if (!(asTyped instanceof SpecError)) return asTyped;
  if (text.length > LONGEST_TYPED) throw asTyped;
  const slashes = lineWith(/^\s*\/\//, text);
  if (slashes) throw refusal(`the spec has // at line ${slashes}, column 1. A comment starts with #, in JSON too`);

  const texts = new Set(TAB_WIDTHS.map((width) => withSpaces(text, width)));
  const readings = texts.has(text) ? [asTyped] : [...texts].map(attempt);
  const errors = readings.filter((reading) => reading instanceof SpecError);
  const values = readings.filter((reading) => !(reading instanceof SpecError));
  if (values.length === 0) throw errors.reduce((a, b) => (b.faults.length < a.faults.length ? b : a));
  if (new Set(values.map(canonicalJson)).size === 1) return values[0];
  throw refusal(
    "the spec is indented with both tabs and spaces, and its meaning depends on how wide a tab is. " +
      `Use spaces for the tab at line ${lineWith(/^ *\t/, text)}, column 1`,
  );
}

/** Counted from 1, so 0 is none. */
function lineWith(pattern: RegExp, text: string): number {
  return text.split("\n").findIndex((line) => pattern.test(line)) + 1;
}

function withSpaces(text: string, tabWidth: number): string {
  const toStop = (before: string, after: string) => before + " ".repeat(tabWidth - (before.length % tabWidth)) + after;
  return text
    .replace(/^[ \t\u00a0-]+/gm, (indent) => indent.replaceAll("\u00a0", " ").split("\t").reduce(toStop))
    .replace(/^([ -]*\w+:)\u00a0/gm, "$1 ");
}
