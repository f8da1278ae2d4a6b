import { remembering } from "@crowdfarm/common";
import { ARRAY_TYPES, bytesOf, compressed, compressedIntegers, uint64 } from "./crate-bytes.ts";
import { CrateStore } from "./crate-store.ts";
import type { Attribute, Bulk, Layer, Prim } from "./layer.ts";

/**
 * The bulk attributes of a layer, as overs in a binary crate file (version 0.8.0, as the AOUSD Core specification
 * describes it). Equal arrays are stored once.
 */
export function writeUsdc(layer: Layer): Uint8Array {
  return new Crate().write(layer);
}

function isBulk({ bulk, bulkSamples }: Attribute): boolean {
  return bulk !== undefined || bulkSamples !== undefined;
}

export function hasBulk({ attributes = [], children = [] }: Prim): boolean {
  return attributes.some(isBulk) || children.some(hasBulk);
}

const HEADER_BYTES = 88;
const TYPE = { double: 9, token: 11, tokenVector: 41, specifier: 42, timeSamples: 46, doubleVector: 48 };
const SPEC = { attribute: 1, prim: 6, root: 7 };
const OVER = 1;
const IS_ARRAY = 1n << 63n;
const IS_INLINE = 1n << 62n;
const IS_COMPRESSED = 1n << 61n;
/** USD reads a shorter array as plain, whatever its flags say. */
const LEAST_COMPRESSED = 16;
/** What follows an entry in the tree of paths. A number above 0 is the distance to its sibling, past its children. */
const JUMP = { siblingOnly: 0, childOnly: -1, leaf: -2 };

/** A value's type, and either the value itself or where in the file it is. */
function valueRep(type: number, payload: number, flags = 0n): bigint {
  return flags | (BigInt(type) << 48n) | BigInt(payload);
}

class Crate {
  readonly #store = new CrateStore(HEADER_BYTES);
  /** A property's token is stored negated, so token 0 must name none. */
  readonly #tokens = new Map([["", 0]]);
  readonly #fields = remembering((_name: string) => new Map<bigint, number>());
  readonly #fieldNames: number[] = [];
  readonly #fieldValues: bigint[] = [];
  readonly #fieldSets: number[] = [];
  /** One entry for each spec, depth first. A spec's index is also its path's. */
  readonly #specs: { element: number; jump: number; fieldSet: number; kind: number }[] = [];

  write({ timeline, prims }: Layer): Uint8Array {
    const children = prims.filter(hasBulk);
    const fps = timeline && valueRep(TYPE.double, this.#store.add([], Float64Array.of(timeline.fps)));
    this.#addSpec(SPEC.root, 0, { timeCodesPerSecond: fps, primChildren: this.#names(children) }, false, () =>
      this.#addChildren([], children),
    );
    const { end } = this.#store;
    const { tables, contentsAt } = this.#tables(end);
    const file = new Uint8Array(end + tables.length);
    file.set([...Buffer.from("PXR-USDC"), 0, 8, 0]);
    file.set(uint64(contentsAt), 16);
    this.#store.copyInto(file.buffer);
    file.set(tables, end);
    return file;
  }

  #addChildren(attributes: Attribute[], prims: Prim[]): void {
    attributes.forEach((attribute, i) => {
      const hasSibling = i < attributes.length - 1 || prims.length > 0;
      this.#addSpec(SPEC.attribute, -this.#token(attribute.name), this.#attributeFields(attribute), hasSibling);
    });
    prims.forEach((prim, i) => {
      const properties = (prim.attributes ?? []).filter(isBulk);
      const children = (prim.children ?? []).filter(hasBulk);
      const fields = {
        specifier: valueRep(TYPE.specifier, OVER, IS_INLINE),
        properties: this.#names(properties),
        primChildren: this.#names(children),
      };
      this.#addSpec(SPEC.prim, this.#token(prim.name), fields, i < prims.length - 1, () =>
        this.#addChildren(properties, children),
      );
    });
  }

  #addSpec(
    kind: number,
    element: number,
    fields: Record<string, bigint | undefined>,
    hasSibling: boolean,
    addChildren?: () => void,
  ): void {
    const spec = { element, jump: 0, fieldSet: this.#fieldSets.length, kind };
    for (const [name, value] of Object.entries(fields)) {
      if (value === undefined) continue;
      this.#fieldSets.push(this.#field(name, value));
    }
    this.#fieldSets.push(-1);
    const index = this.#specs.push(spec) - 1;
    addChildren?.();
    const span = this.#specs.length - index;
    if (span > 1) spec.jump = hasSibling ? span : JUMP.childOnly;
    else spec.jump = hasSibling ? JUMP.siblingOnly : JUMP.leaf;
  }

  /** Specs share the fields that are equal. */
  #field(name: string, value: bigint): number {
    const known = this.#fields(name);
    const index = known.get(value) ?? this.#fieldValues.push(value) - 1;
    known.set(value, index);
    this.#fieldNames[index] = this.#token(name);
    return index;
  }

  #attributeFields({ type, bulk, bulkSamples = [] }: Attribute): Record<string, bigint | undefined> {
    let timeSamples: bigint | undefined;
    if (bulkSamples.length > 0) {
      const times = new Float64Array(bulkSamples.map((sample) => sample[0]));
      const timesRep = valueRep(TYPE.doubleVector, this.#store.add([times.length], times));
      // Each half starts with the distance to its own data, which follows at once.
      const halves = [8n, timesRep, 8n, BigInt(times.length)];
      for (const sample of bulkSamples) halves.push(this.#array(type, sample[1]));
      timeSamples = valueRep(TYPE.timeSamples, this.#store.add([], new BigUint64Array(halves)));
    }
    return {
      typeName: valueRep(TYPE.token, this.#token(type), IS_INLINE),
      default: bulk && this.#array(type, bulk),
      timeSamples,
    };
  }

  #array(type: string, values: Bulk): bigint {
    const { code, width, encode } = ARRAY_TYPES[type];
    if (type === "int[]" && values.length >= LEAST_COMPRESSED) {
      return valueRep(code, this.#store.add([values.length], compressedIntegers(values)), IS_ARRAY | IS_COMPRESSED);
    }
    return valueRep(code, values.length === 0 ? 0 : this.#store.add([values.length / width], encode(values)), IS_ARRAY);
  }

  #names(items: { name: string }[]): bigint | undefined {
    if (items.length === 0) return undefined;
    const tokens = Uint32Array.from(items, ({ name }) => this.#token(name));
    return valueRep(TYPE.tokenVector, this.#store.add([items.length], tokens));
  }

  #token(text: string): number {
    const index = this.#tokens.get(text) ?? this.#tokens.size;
    this.#tokens.set(text, index);
    return index;
  }

  /** The sections, which begin at `start` in the file, and after them their table of contents. */
  #tables(start: number): { tables: Uint8Array; contentsAt: number } {
    const count = uint64(this.#specs.length);
    const indices = compressedIntegers([...this.#specs.keys()]);
    const column = (name: "element" | "jump" | "fieldSet" | "kind") =>
      compressedIntegers(this.#specs.map((spec) => spec[name]));
    const tokens = Buffer.from(`${[...this.#tokens.keys()].join("\0")}\0`);
    const fieldValues = compressed(bytesOf(BigUint64Array.from(this.#fieldValues)));
    const sections = Object.entries({
      TOKENS: [uint64(this.#tokens.size), uint64(tokens.length), compressed(tokens)],
      STRINGS: [uint64(0)],
      FIELDS: [uint64(this.#fieldNames.length), compressedIntegers(this.#fieldNames), fieldValues],
      FIELDSETS: [uint64(this.#fieldSets.length), compressedIntegers(this.#fieldSets)],
      PATHS: [count, count, indices, column("element"), column("jump")],
      SPECS: [count, indices, column("fieldSet"), column("kind")],
    });
    let end = start;
    const contents = sections.flatMap(([name, parts]) => {
      const at = end;
      for (const part of parts) end += part.length;
      return [Buffer.from(name.padEnd(16, "\0")), uint64(at), uint64(end - at)];
    });
    const tables = Buffer.concat([...sections.flatMap(([, parts]) => parts), uint64(sections.length), ...contents]);
    return { tables, contentsAt: end };
  }
}
