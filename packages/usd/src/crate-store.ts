import { bytesOf } from "./crate-bytes.ts";

interface Entry {
  at: number;
  /** 64-bit numbers that come before the data, such as an array's length. */
  head: number[];
  words: Int32Array;
  /** Another with the same hash. */
  next: Entry | undefined;
}

/** The values of a crate file, each stored once. They are not copied until the end, so they must not change. */
export class CrateStore {
  readonly #entries: Entry[] = [];
  readonly #byHash = new Map<number, Entry>();
  #end: number;

  constructor(start: number) {
    this.#end = start;
  }

  get end(): number {
    return this.#end;
  }

  /** Where in the file a value is, adding it if it is new. Aligned, so that USD can map arrays in place. */
  add(head: number[], data: ArrayBufferView): number {
    const words = wordsOf(data);
    const hash = hashOf(words);
    const next = this.#byHash.get(hash);
    for (let known = next; known; known = known.next) {
      if (areEqual(known.words, words) && String(known.head) === String(head)) return known.at;
    }
    const entry = { at: this.#end, head, words, next };
    this.#entries.push(entry);
    this.#byHash.set(hash, entry);
    this.#end += 8 * (head.length + Math.ceil(words.length / 2));
    return entry.at;
  }

  copyInto(file: ArrayBuffer): void {
    const all = new Int32Array(file, 0, this.#end / 4);
    for (const { at, head, words } of this.#entries) {
      for (let i = 0; i < head.length; i++) {
        all[at / 4 + 2 * i] = head[i];
        all[at / 4 + 2 * i + 1] = head[i] / 2 ** 32;
      }
      all.set(words, at / 4 + 2 * head.length);
    }
  }
}

/** Padded with zeros, if need be. */
function wordsOf(data: ArrayBufferView): Int32Array {
  const { buffer, byteOffset, byteLength } = data;
  if (byteOffset % 4 === 0 && byteLength % 4 === 0) return new Int32Array(buffer, byteOffset, byteLength / 4);
  const words = new Int32Array(Math.ceil(byteLength / 4));
  bytesOf(words).set(bytesOf(data));
  return words;
}

/** Of 30 bits, which a Map holds without boxing. */
function hashOf(words: Int32Array): number {
  let hash = words.length;
  for (let i = 0; i < words.length; i++) hash = Math.imul(hash ^ words[i] ^ (hash >>> 15), 0x9e3779b1);
  return hash >>> 2;
}

function areEqual(a: Int32Array, b: Int32Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}
