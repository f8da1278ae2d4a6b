import { closeSync, mkdirSync, openSync, readSync, writeSync } from "node:fs";
import path from "node:path";

/** What a reel holds in memory, unless that is fewer frames than it is told to hold. */
const HELD_BYTES = 4 * 2 ** 20;

/** A job's scratch file. It is made when it is first written to. Its calls block, since a solver's frames cannot wait. */
export class Spool {
  readonly #folder: string;
  #file: number | undefined;
  #bytes = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Over others of the same length, or else at the end. Returns where they are. */
  write(values: Float32Array, at = this.#bytes): number {
    if (this.#file === undefined) mkdirSync(this.#folder, { recursive: true });
    this.#file ??= openSync(path.join(this.#folder, "spool"), "w+");
    for (let done = 0; done < values.byteLength; )
      done += writeSync(this.#file, values, done, values.byteLength - done, at + done);
    this.#bytes = Math.max(this.#bytes, at + values.byteLength);
    return at;
  }

  read(at: number, length: number): Float32Array {
    const values = new Float32Array(length);
    if (readSync(this.#file as number, values, 0, values.byteLength, at) < values.byteLength)
      throw new Error(`the scratch file in ${this.#folder} was cut short`);
    return values;
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }
}

/** Arrays of one length, one for each frame of a shot. Those that were used longest ago go to the spool, if there is one. */
export class Reel {
  length = 0;
  readonly #spool: Spool | undefined;
  readonly #least: number;
  /** In the order of their use. */
  readonly #held = new Map<number, { values: Float32Array; isSpooled: boolean }>();
  /** By frame, where in the spool. */
  readonly #places: number[] = [];
  #width = 0;

  /** `least` is how many frames are used together. */
  constructor(spool: Spool | undefined, least = 4) {
    this.#spool = spool;
    this.#least = least;
  }

  /** A change to it counts only once it is `set` again. */
  at(frame: number): Float32Array {
    const held = this.#held.get(frame);
    const values = held?.values ?? (this.#spool as Spool).read(this.#places[frame], this.#width);
    this.#hold(frame, values, held?.isSpooled ?? true);
    return values;
  }

  /** It takes over the array. */
  set(frame: number, values: Float32Array): void {
    this.length = Math.max(this.length, frame + 1);
    this.#width = values.length;
    this.#hold(frame, values, false);
  }

  push(values: Float32Array): void {
    this.set(this.length, values);
  }

  #hold(frame: number, values: Float32Array, isSpooled: boolean): void {
    const held = this.#held;
    held.delete(frame);
    held.set(frame, { values, isSpooled });
    if (!this.#spool || held.size <= Math.max(this.#least, HELD_BYTES / values.byteLength)) return;
    const [[oldest, own]] = held;
    if (!own.isSpooled) this.#places[oldest] = this.#spool.write(own.values, this.#places[oldest]);
    held.delete(oldest);
  }
}
