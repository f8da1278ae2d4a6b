import type { InputError } from "@crowdfarm/common";
import { fileFault } from "../../faults.ts";

/** Reads little-endian numbers from a binary file, and never past its end. */
export class Cursor {
  readonly #file: string;
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  at = 0;

  constructor(file: string, bytes: Uint8Array) {
    this.#file = file;
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  get left(): number {
    return this.#bytes.length - this.at;
  }

  damaged(cause: string): InputError {
    return fileFault(this.#file, `it is damaged: ${cause}. Export it again.`);
  }

  /** A cursor over other bytes of the same file. */
  over(bytes: Uint8Array): Cursor {
    return new Cursor(this.#file, bytes);
  }

  seek(at: number): this {
    this.at = at;
    return this;
  }

  /** Not a copy. */
  bytes(count: number): Uint8Array {
    const at = this.#advance(count);
    return this.#bytes.subarray(at, at + count);
  }

  uint8(): number {
    return this.#view.getUint8(this.#advance(1));
  }

  uint16(): number {
    return this.#view.getUint16(this.#advance(2), true);
  }

  uint32(): number {
    return this.#view.getUint32(this.#advance(4), true);
  }

  /** Exact up to 53 bits. */
  uint64(): number {
    return this.uint32() + this.uint32() * 2 ** 32;
  }

  /** Of 1, 2, 4 or 8 bytes. Exact up to 53 bits. */
  signed(size: number): number {
    if (size === 8) return this.uint32() + this.signed(4) * 2 ** 32;
    if (size === 4) return this.uint32() | 0;
    return size === 2 ? (this.uint16() << 16) >> 16 : (this.uint8() << 24) >> 24;
  }

  float64(): number {
    return this.#view.getFloat64(this.#advance(8), true);
  }

  #advance(count: number): number {
    if (!(this.at >= 0 && count >= 0 && count <= this.left)) throw this.damaged("it is cut short");
    this.at += count;
    return this.at - count;
  }
}
