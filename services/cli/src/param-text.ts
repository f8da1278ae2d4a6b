// Reads parameters' values from flags and cells, where all is text. What does not fit its type stays text, so that the
// service refuses it by name.
import { type DecimalMark, readDecimal } from "@crowdfarm/common";
import type { Param } from "@crowdfarm/spec";

function readNumber(text: string, mark: DecimalMark): number | string {
  const value = readDecimal(text.trim(), mark);
  return Number.isNaN(value) ? text : value;
}

function readBoolean(text: string): boolean | string {
  if (/^(true|yes|on|1)$/i.test(text)) return true;
  return /^(false|no|off|0)$/i.test(text) ? false : text;
}

/** A vector is `[1, 2, 3]`, `1,2,3` or `1 2 3`, and a list `[a, b]` or `a,b`. */
export function readParam(
  text: string,
  declared: Record<string, Pick<Param, "type">>,
  name: string,
  { mark }: { mark: DecimalMark } = { mark: "." },
): unknown {
  const inner = text.trim().replace(/^\[(.*)\]$/s, "$1");
  const entries = () => splitValues(inner);
  switch (Object.hasOwn(declared, name) ? declared[name].type : "string") {
    case "integer":
      // Whatever the mark, "1.000" is more likely a thousand than one.
      return readNumber(text, undefined);
    case "number":
      return readNumber(text, mark);
    case "boolean":
      return readBoolean(text.trim());
    case "vector": {
      // With spaces between its numbers, a comma within one is a decimal comma.
      const words = inner
        .split(/[\s;]+/)
        .filter(Boolean)
        .map((word) => readNumber(word, mark));
      const isSpaced = words.length > 1 && words.every((word) => typeof word === "number");
      return isSpaced ? words : entries().map((entry) => readNumber(entry, mark));
    }
    case "list":
      return entries();
    default:
      return text;
  }
}

/** Splits at the commas that are outside brackets and double quotes, and takes the quotes off. */
export function splitValues(text: string): string[] {
  const values = text.match(/(?:\[[^[\]]*\]|"[^"]*"|[^,])+/g) ?? [];
  return values.map((value) => value.trim().replace(/^"(.*)"$/s, "$1"));
}
