// YAML as editors and web pages leave it: with any line ends, and indented with tabs or no-break spaces.
import type { Document } from "yaml";
import { SpecError } from "./faults.ts";
import { readDocument, refusal } from "./yaml-document.ts";

const TAB_WIDTHS = [2, 4, 8];
/** Characters. Each width is another parse, and nobody types more than this. */
const LONGEST_TYPED = 2 ** 18;

/** Valid YAML is read as it is. Any other is read with spaces in place of what only looks like them. */
export function readTypedDocument(typed: string): Document {
  if (typed.includes("\0"))
    throw refusal("the spec is not text, or is UTF-16 with no byte-order mark. Use a YAML or JSON file in UTF-8");
  const text = typed.replace(/\r\n?/g, "\n");
  const asTyped = attempt(text);
  if (!(asTyped instanceof SpecError)) return asTyped;
  if (text.length > LONGEST_TYPED) throw asTyped;
  const slashes = lineWith(/^\s*\/\//, text);
  if (slashes) throw refusal(`the spec has // at line ${slashes}, column 1. A comment starts with #, in JSON too`);

  const texts = new Set(TAB_WIDTHS.map((width) => withSpaces(text, width)));
  const readings = texts.has(text) ? [asTyped] : [...texts].map(attempt);
  const [document, ...others] = readings.filter((reading): reading is Document => !(reading instanceof SpecError));
  if (!document) throw (readings as SpecError[]).reduce((a, b) => (b.faults.length < a.faults.length ? b : a));
  // Written out again, readings differ only if they mean different things.
  if (others.every((other) => String(other) === String(document))) return document;
  const line = lineWith(/^ *\t/, text);
  throw refusal(
    `the spec is indented with both tabs and spaces, and its meaning depends on how wide a tab is. Use spaces for the tab at line ${line}, column 1`,
  );
}

/** Counted from 1, so 0 is none. */
function lineWith(pattern: RegExp, text: string): number {
  return text.split("\n").findIndex((line) => pattern.test(line)) + 1;
}

function attempt(text: string): Document | SpecError {
  try {
    return readDocument(text);
  } catch (error) {
    if (error instanceof SpecError) return error;
    throw error;
  }
}

function withSpaces(text: string, tabWidth: number): string {
  const toStop = (before: string, after: string) => before + " ".repeat(tabWidth - (before.length % tabWidth)) + after;
  return text
    .replace(/^[ \t\u00a0-]+/gm, (indent) => indent.replaceAll("\u00a0", " ").split("\t").reduce(toStop))
    .replace(/^([ -]*\w+:)\u00a0/gm, "$1 ");
}
