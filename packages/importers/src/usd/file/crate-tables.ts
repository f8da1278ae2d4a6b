// The structure of a crate file, as the AOUSD Core specification describes it.
import { fileFault } from "../../faults.ts";
import { type Budget, COST } from "./budget.ts";
import { readCompressed, readIntegers } from "./crate-compression.ts";
import { Cursor } from "./cursor.ts";

/** A value's type, and either the value itself or where in the file it is. */
export interface ValueRep {
  type: number;
  isArray: boolean;
  isInline: boolean;
  isCompressed: boolean;
  isEdit: boolean;
  payload: number;
}

export interface CratePath {
  /** Among the paths. -1 for the pseudo-root. */
  parent: number;
  name: string;
  text: string;
  depth: number;
}

export interface CrateTables {
  cursor: Cursor;
  /** The minor number: the major has always been 0. */
  version: number;
  tokens: string[];
  strings: string[];
  paths: Map<number, CratePath>;
  specs: { path: number; kind: number; fields: () => [name: string, rep: ValueRep][] }[];
}

const FIRST_COMPRESSED_VERSION = 4;
const REP_BYTES = 8;
/** What follows an entry in the tree of paths. A number above 0 is the distance to its sibling, past its children. */
const JUMP = { siblingOnly: 0, childOnly: -1 };

export function readRep(cursor: Cursor): ValueRep {
  const payload = cursor.uint32() + cursor.uint16() * 2 ** 32;
  const [type, flags] = [cursor.uint8(), cursor.uint8()];
  const has = (bit: number) => (flags & bit) !== 0;
  return { type, isArray: has(128), isInline: has(64), isCompressed: has(32), isEdit: has(16), payload };
}

export function entryOf<T>(cursor: Cursor, table: ArrayLike<T>, index: number): T {
  if (index >= 0 && index < table.length) return table[index];
  throw cursor.damaged("an index is out of range");
}

export function readCrateTables(file: string, bytes: Uint8Array, budget: Budget): CrateTables {
  const cursor = new Cursor(file, bytes).seek(8);
  const [major, version] = [cursor.uint8(), cursor.uint8()];
  if (major !== 0 || version < FIRST_COMPRESSED_VERSION)
    throw fileFault(file, `it is a crate of version ${major}.${version}, which is not read. Save it as .usda.`);
  const section = sectionsOf(cursor);
  const tokens = readTokens(section("TOKENS"), budget);
  const strings: string[] = [];
  for (let left = section("STRINGS").uint64(); left > 0; left--) {
    budget.spend(COST.text);
    strings.push(entryOf(cursor, tokens, cursor.uint32()));
  }

  const fieldCount = section("FIELDS").uint64();
  const names = readIntegers(cursor, fieldCount, budget);
  const reps = cursor.over(readCompressed(cursor, REP_BYTES * fieldCount, budget));
  const sets = readIntegers(cursor, section("FIELDSETS").uint64(), budget);
  const fieldsFrom = (first: number) => {
    const fields: [string, ValueRep][] = [];
    for (let at = first; entryOf(cursor, sets, at) !== -1; at++) {
      budget.spend(COST.text);
      const name = entryOf(cursor, tokens, entryOf(cursor, names, sets[at]));
      fields.push([name, readRep(reps.seek(REP_BYTES * sets[at]))]);
    }
    return fields;
  };

  const paths = readPaths(section("PATHS"), tokens, budget);
  const [specPaths, specSets, kinds] = threeColumns(section("SPECS"), budget);
  const specs = Array.from(specPaths, (path, i) => ({ path, kind: kinds[i], fields: () => fieldsFrom(specSets[i]) }));
  return { cursor, version, tokens, strings, paths, specs };
}

/** Gives a function that moves the cursor to a section. */
function sectionsOf(cursor: Cursor): (name: string) => Cursor {
  const starts = new Map<string, number>();
  const count = cursor.seek(cursor.seek(16).uint64()).uint64();
  for (let i = 0; i < Math.min(count, 64); i++) {
    starts.set(String.fromCharCode(...cursor.bytes(16)).split("\0")[0], cursor.uint64());
    cursor.uint64();
  }
  return (name) => {
    const start = starts.get(name);
    if (start === undefined) throw cursor.damaged(`it has no ${name} section`);
    return cursor.seek(start);
  };
}

function readTokens(cursor: Cursor, budget: Budget): string[] {
  const count = cursor.uint64();
  const bytes = readCompressed(cursor, cursor.uint64(), budget);
  if (count > bytes.length) throw cursor.damaged("it has fewer tokens than it says");
  budget.spend(COST.text * count + COST.character * bytes.length);
  return new TextDecoder().decode(bytes).split("\0", count);
}

function threeColumns(cursor: Cursor, budget: Budget) {
  const count = cursor.uint64();
  const columns = [0, 1, 2].map(() => readIntegers(cursor, count, budget));
  budget.spend(COST.instance * count);
  return columns;
}

function readPaths(cursor: Cursor, tokens: string[], budget: Budget): Map<number, CratePath> {
  cursor.uint64();
  const [indices, elements, jumps] = threeColumns(cursor, budget);
  const paths = new Map<number, CratePath>();
  const waiting = indices.length > 0 ? [{ entry: 0, parent: -1 }] : [];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { entry, parent } = next;
    const index = entryOf(cursor, indices, entry);
    if (index < 0 || paths.has(index)) throw cursor.damaged("its paths are not a tree");
    const above = paths.get(parent);
    // A property's token is stored negated.
    const name = above ? entryOf(cursor, tokens, Math.abs(elements[entry])) : "";
    budget.spend(COST.character * ((above?.text.length ?? 0) + name.length) * (elements[entry] < 0 ? 1 / 8 : 1));
    const text = above ? `${above.text}${elements[entry] < 0 ? "." : "/"}${name}` : "";
    paths.set(index, { parent, name, text, depth: (above?.depth ?? -1) + 1 });
    const jump = jumps[entry];
    if (jump >= JUMP.siblingOnly) waiting.push({ entry: entry + Math.max(jump, 1), parent });
    if (jump > 0 || jump === JUMP.childOnly) waiting.push({ entry: entry + 1, parent: index });
  }
  return paths;
}
