// Sound files, damaged at random, and the property that every reader must have on them.
// CROWDFARM_TEST_SEED gives other damage, and CROWDFARM_TEST_EFFORT that many times as much of it.
import { InputError } from "@crowdfarm/common";
import fc from "fast-check";
import { expect } from "vitest";

/** The options of `fc.assert`. */
export function seeded(runs) {
  const { CROWDFARM_TEST_SEED = 1, CROWDFARM_TEST_EFFORT = 1 } = process.env;
  return { seed: Number(CROWDFARM_TEST_SEED), numRuns: runs * Number(CROWDFARM_TEST_EFFORT), endOnFailure: true };
}

/** Anywhere in a list, evenly: left alone, fast-check favours the ends. */
const place = fc.noBias(fc.nat());

/** A few cuts, moves, repeats and replacements, each of which keeps most of the list. */
function edited(items, replacement) {
  const kind = fc.constantFrom("replace", "replace", "replace", "insert", "drop", "repeat", "move", "cut");
  const edit = fc.record({ kind, at: place, to: place, length: fc.integer({ min: 1, max: 12 }), other: replacement });
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => {
    const list = [...items];
    for (const { kind, length, other, ...places } of edits) {
      const [at, to] = [places.at, places.to].map((where) => where % (list.length + 1));
      if (kind === "replace") list.splice(at, other.length, ...other);
      if (kind === "insert") list.splice(at, 0, ...other);
      if (kind === "drop") list.splice(at, length);
      if (kind === "repeat") list.splice(to, 0, ...list.slice(at, at + length));
      if (kind === "move") list.splice(to, 0, ...list.splice(at, length));
      if (kind === "cut") list.length = at;
    }
    return list;
  });
}

const NUMBERS = "0 -1 1 2 0.5 1,5 1,000 007 1e-320 1e30 1e39 1e999 65536 2147483648 9007199254740993 NaN".split(" ");
const WORDS = ["__proto__", "constructor", "null", "true", "é", "😀", "\ud800", "\0", "\uFEFF", "\u00a0", "\u2028"];
const MARKS = [..." \t\r\n\"'\\/,;:.#-*&!|<>=@()[]{}"];

/** Damaged word by word, with odd numbers and marks, and with words from elsewhere in itself. */
export function damagedText(text) {
  const tokens = text.match(/[\w.-]+|\s+|./gsu);
  const token = fc.oneof(...[NUMBERS, WORDS, MARKS, tokens].map((choices) => fc.constantFrom(...choices)));
  return edited(tokens, fc.tuple(token)).map((list) => list.join(""));
}

/** Damaged byte by byte, and with the little-endian counts and floats that stretch a reader most. */
export function damagedBytes(bytes) {
  const extremes = ["00000000", "ffffffff", "ffffff7f", "00000080", "0000c07f", "0000807f", "ffffffffffffff7f"];
  const extreme = fc.constantFrom(...extremes).map((hex) => [...Buffer.from(hex, "hex")]);
  return edited(bytes, fc.oneof(fc.tuple(fc.nat(255)), extreme)).map((list) => Buffer.from(list));
}

const VALUES = [undefined, null, true, -1, 0, 1, 2, 3, 0.5, 1e9, 1e30, 1e300, "", "x", "constructor", [], {}, [[]]];

function pathsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((rest) => [key, ...rest])]);
}

/** A JSON document with one value gone, wrong, or taken from elsewhere in itself. */
export function damagedValue(document) {
  const paths = pathsIn(document);
  const follow = (root, path) => path.reduce((holder, key) => holder[key], root);
  const path = place.map((at) => paths[at % paths.length]);
  const other = fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(...VALUES) },
    path.map((from) => follow(document, from)),
  );
  return fc.tuple(path, other).map(([to, value]) => {
    const copy = structuredClone(document);
    follow(copy, to.slice(0, -1))[to.at(-1)] = structuredClone(value);
    return JSON.parse(JSON.stringify(copy));
  });
}

/**
 * A text with a long run of one piece, at each of its `§` marks in turn. Work that grows with the square of the run
 * outlasts any test, and a recursion or a spread of it overflows the stack.
 */
export function* stretched(text, pieces, length = 1_000_000) {
  const parts = text.split("§");
  for (const piece of pieces) {
    const run = piece.repeat(length / piece.length);
    for (let mark = 1; mark < parts.length; mark++) yield parts.toSpliced(mark, 0, run).join("");
  }
}

/** What shows that a message was made of a slip in the code. */
const SLIP = /\[object |Cannot read prop|is not a function|is not iterable|Maximum call stack|Invalid \w+ length/;

/** What `read` gives, or undefined if it refuses as it should: with an `InputError` that is fit to be shown. */
export async function resultOrRefusal(read, naming = /./) {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    expect(error.message).toMatch(naming);
    expect(error.message).not.toMatch(SLIP);
    return undefined;
  }
}

/**
 * Every input is refused in words that match `naming`, or gives a result that passes `check`. Some must go each way, or
 * the damage has told nothing.
 */
export async function readsOrRefuses(inputs, read, { runs = 200, naming, check = () => {} } = {}) {
  const seen = new Set();
  const property = fc.asyncProperty(inputs, async (input) => {
    const outcome = await resultOrRefusal(async () => ({ result: await read(input) }), naming);
    seen.add(outcome ? "read" : "refused");
    if (outcome) await check(outcome.result, input);
  });
  await fc.assert(property, seeded(runs));
  expect([...seen].sort()).toEqual(["read", "refused"]);
}
