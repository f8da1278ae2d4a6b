import { sha256 } from "@crowdfarm/common";
import { ARRAY_TYPES, bytesOf, compressed, compressedIntegers, uint64 } from "./crate-bytes.ts";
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
/** What follows an entry in the tree of paths. A number above 0 is the distance to its sibling, past its children. */
const JUMP = { siblingOnly: 0, childOnly: -1, leaf: -2 };

/** A value's type, and either the value itself or where in the file it is. */
function valueRep(type: number, payload: number, flags = 0n): bigint {
  return flags | (BigInt(type) << 48n) | BigInt(payload);
}

class Crate {
  readonly #parts: Uint8Array[] = [];
  #size = HEADER_BYTES;
  /** A property's token is stored negated, so token 0 must name none. */
  readonly #tokens = new Map([["", 0]]);
  readonly #stored = new Map<string, number>();
  readonly #fieldNames: number[] = [];
  readonly #fieldValues: bigint[] = [];
  readonly #fieldSets: number[] = [];
  /** One entry for each spec, depth first. A spec's index is also its path's. */
  readonly #specs: { element: number; jump: number; fieldSet: number; kind: number }[] = [];

  write({ timeline, prims }: Layer): Uint8Array {
    const children = prims.filter(hasBulk);
    const fps = timeline && valueRep(TYPE.double, this.#store(bytesOf(Float64Array.of(timeline.fps))));
    this.#addSpec(SPEC.root, 0, { timeCodesPerSecond: fps, primChildren: this.#names(children) }, false, () =>
      this.#addChildren([], children),
    );
    const header = Buffer.alloc(HEADER_BYTES);
    header.write("PXR-USDC");
    header.set([0, 8, 0], 8);
    header.set(uint64(this.#writeSections()), 16);
    return Buffer.concat([header, ...this.#parts]);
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
      this.#fieldSets.push(this.#fieldNames.length);
      this.#fieldNames.push(this.#token(name));
      this.#fieldValues.push(value);
    }
    this.#fieldSets.push(-1);
    const index = this.#specs.push(spec) - 1;
    addChildren?.();
    const span = this.#specs.length - index;
    if (span > 1) spec.jump = hasSibling ? span : JUMP.childOnly;
    else spec.jump = hasSibling ? JUMP.siblingOnly : JUMP.leaf;
  }

  #attributeFields({ type, bulk, bulkSamples = [] }: Attribute): Record<string, bigint | undefined> {
    let timeSamples: bigint | undefined;
    if (bulkSamples.length > 0) {
      const times = this.#store(uint64(bulkSamples.length), bytesOf(Float64Array.from(bulkSamples, ([time]) => time)));
      const values = BigUint64Array.from(bulkSamples, ([, value]) => this.#array(type, value));
      // Each half starts with the distance to its own data, which follows at once.
      const timesHalf = [uint64(8), uint64(valueRep(TYPE.doubleVector, times))];
      timeSamples = valueRep(
        TYPE.timeSamples,
        this.#store(...timesHalf, uint64(8), uint64(values.length), bytesOf(values)),
      );
    }
    return {
      typeName: valueRep(TYPE.token, this.#token(type), IS_INLINE),
      default: bulk && this.#array(type, bulk),
      timeSamples,
    };
  }

  #array(type: string, values: Bulk): bigint {
    const { code, width, encode } = ARRAY_TYPES[type];
    const at = values.length === 0 ? 0 : this.#store(uint64(values.length / width), bytesOf(encode(values)));
    return valueRep(code, at, IS_ARRAY);
  }

  #names(items: { name: string }[]): bigint | undefined {
    if (items.length === 0) return undefined;
    const tokens = Uint32Array.from(items, ({ name }) => this.#token(name));
    return valueRep(TYPE.tokenVector, this.#store(uint64(items.length), bytesOf(tokens)));
  }

  #token(text: string): number {
    const index = this.#tokens.get(text) ?? this.#tokens.size;
    this.#tokens.set(text, index);
    return index;
  }

  /** Where these bytes are in the file, adding them if they are new. Aligned, so that USD can map arrays in place. */
  #store(...parts: Uint8Array[]): number {
    const bytes = Buffer.concat(parts);
    const key = sha256(bytes);
    const at = this.#stored.get(key) ?? this.#append(bytes, new Uint8Array(-bytes.length & 7));
    this.#stored.set(key, at);
    return at;
  }

  #append(...parts: Uint8Array[]): number {
    const at = this.#size;
    this.#parts.push(...parts);
    this.#size += parts.reduce((sum, part) => sum + part.length, 0);
    return at;
  }

  /** Returns where their table of contents is. */
  #writeSections(): number {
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
    const contents = sections.flatMap(([name, parts]) => {
      const at = this.#append(...parts);
      return [Buffer.from(name.padEnd(16, "\0")), uint64(at), uint64(this.#size - at)];
    });
    return this.#append(uint64(sections.length), ...contents);
  }
}
