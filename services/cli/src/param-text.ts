// Reads parameters' values from flags and cells, where all is text. What does not fit its type stays text, so that the
// service refuses it by name.
import type { Param } from "@crowdfarm/spec";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

const readNumber = (text: string) => (NUMBER.test(text) ? Number(text) : text);

function readBoolean(text: string): boolean | string {
  if (/^(true|yes|on|1)$/i.test(text)) return true;
  return /^(false|no|off|0)$/i.test(text) ? false : text;
}

/** A vector is `[1, 2, 3]`, `1,2,3` or `1 2 3`, and a list `[a, b]` or `a,b`. */
export function readParam(text: string, declared: Record<string, Pick<Param, "type">>, name: string): unknown {
  const entries = () => splitValues(text.trim().replace(/^\[(.*)\]$/s, "$1"));
  switch (Object.hasOwn(declared, name) ? declared[name].type : "string") {
    case "integer":
      // "1.000" may be a thousand.
      return /\.\d{3}/.test(text) ? text : readNumber(text.trim());
    case "number":
      return readNumber(text.trim());
    case "boolean":
      return readBoolean(text.trim());
    case "vector": {
      const parts = entries();
      return (parts.length === 1 ? parts[0].split(/\s+/) : parts).map(readNumber);
    }
    case "list":
      return entries();
    default:
      return text;
  }
}

/** Splits at the commas that are outside brackets and double quotes, and takes the quotes off. */
export function splitValues(text: string): string[] {
  const values = text.match(/(?:\[[^\]]*\]|"[^"]*"|[^,])+/g) ?? [];
  return values.map((value) => value.trim().replace(/^"(.*)"$/s, "$1"));
}
