import { closest, distance } from "fastest-levenshtein";
import { listed } from "./words.ts";

/** Decodes a text file: UTF-8, or UTF-16 when it starts with a byte-order mark. The mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  return new TextDecoder().decode(bytes);
}

/** A user's text as it stands in a message. */
export function quote(text: string): string {
  return JSON.stringify(text);
}

/** Equal for texts that differ only in letter case, or in how their accents are encoded. */
export function foldCase(text: string): string {
  return text.normalize().toLowerCase();
}

/** The known name that a text spells: exactly, or else in another letter case if that fits only one. */
export function spelledAs(text: string, known: readonly string[]): string | undefined {
  if (known.includes(text)) return text;
  const alike = new Set(known.filter((name) => foldCase(name) === foldCase(text)));
  return alike.size === 1 ? [...alike][0] : undefined;
}

const MOST_LISTED = 12;

/** The sentence that follows "there is no such name": the nearest known name, or else what there is to choose from. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return "There are none.";
  const wanted = name.toLowerCase();
  const folded = known.map((candidate) => candidate.toLowerCase());
  const nearest = closest(wanted, folded);
  const isTypo = distance(wanted, nearest) <= Math.max(1, wanted.length * 0.4);
  const match = isTypo ? nearest : folded.find((candidate) => wanted.length > 2 && candidate.startsWith(wanted));
  if (match !== undefined) return `Did you mean ${quote(known[folded.indexOf(match)])}?`;
  return `Choose from ${listed(known.map(quote), MOST_LISTED)}.`;
}

/** Whether a name matches a pattern in which `*` stands for any run of characters. All else is literal. */
export function matchesPattern(name: string, pattern: string): boolean {
  const [head, ...pieces] = pattern.split("*");
  const tail = pieces.pop();
  if (tail === undefined) return name === pattern;
  if (!name.startsWith(head)) return false;
  let from = head.length;
  for (const piece of pieces) {
    const at = name.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return name.length - from >= tail.length && name.endsWith(tail);
}

/** As one word that a POSIX shell does not interpret. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
