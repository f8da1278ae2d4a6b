import { readdir, readFile, rm, stat, utimes } from "node:fs/promises";
import path from "node:path";
import { Readable } from "node:stream";
import { sha256 } from "@crowdfarm/common";
import { type Backend, collect, OWN_KEY, type StoredFile } from "./backend.ts";
import { DirectoryBackend } from "./directory-backend.ts";

export interface CacheOptions {
  directory: string;
  maxBytes: number;
}

/** A process trims after it has added this share of the limit, and trims to leave that much room. */
const HEADROOM = 0.1;

/**
 * Keeps the most recently used blobs on a local disk, which processes may share. The cache is disposable: it may be
 * deleted, damaged or full at any moment, at no cost but time.
 */
export class CachedBackend implements Backend {
  readonly #origin: Backend;
  readonly #disk: DirectoryBackend;
  readonly #maxBytes: number;
  /** Since the last trim. It starts full, because earlier processes have added an unknown amount. */
  #addedBytes = Number.POSITIVE_INFINITY;

  constructor(origin: Backend, { directory, maxBytes }: CacheOptions) {
    this.#origin = origin;
    this.#disk = new DirectoryBackend(directory, false);
    this.#maxBytes = maxBytes;
  }

  async get(name: string): Promise<AsyncIterable<Uint8Array> | undefined> {
    const kept = await this.#recall(name).catch(() => undefined);
    if (kept) return Readable.from([kept]);
    const chunks = await this.#origin.get(name);
    if (!chunks) return undefined;
    const bytes = await collect(chunks);
    await this.#keep(name, bytes).catch(() => {});
    return Readable.from([bytes]);
  }

  async put(name: string, bytes: Uint8Array): Promise<void> {
    await Promise.all([this.#origin.put(name, bytes), this.#keep(name, bytes).catch(() => {})]);
  }

  has(name: string): Promise<boolean> {
    return this.#origin.has(name);
  }

  list(): AsyncGenerator<StoredFile> {
    return this.#origin.list();
  }

  delete(name: string, writtenBefore?: Date): Promise<boolean> {
    return this.#origin.delete(name, writtenBefore);
  }

  close(): void {
    this.#origin.close();
  }

  async #recall(name: string): Promise<Uint8Array | undefined> {
    const file = this.#disk.fileOf(name);
    const bytes = await readFile(file);
    if (sha256(bytes) !== name) return undefined;
    await touch(file);
    return bytes;
  }

  async #keep(name: string, bytes: Uint8Array): Promise<void> {
    if (bytes.length > this.#maxBytes * (1 - HEADROOM)) return;
    await this.#disk.put(name, bytes);
    await touch(this.#disk.fileOf(name));
    this.#addedBytes += bytes.length;
    if (this.#addedBytes <= this.#maxBytes * HEADROOM) return;
    this.#addedBytes = 0;
    await trim(this.#disk.directory, this.#maxBytes * (1 - HEADROOM));
  }
}

/** Marks a use. The file system's own clock can be too coarse to order two of them. */
function touch(file: string): Promise<void> {
  const seconds = (performance.timeOrigin + performance.now()) / 1000;
  return utimes(file, seconds, seconds);
}

async function trim(directory: string, keepBytes: number): Promise<void> {
  const names = (await readdir(directory, { recursive: true })).filter((name) => OWN_KEY.test(name));
  const files = await Promise.all(
    names.map(async (name) => {
      const file = path.join(directory, name);
      const { size, mtimeMs } = await stat(file).catch(() => ({ size: 0, mtimeMs: 0 }));
      return { file, size, mtimeMs };
    }),
  );
  let total = 0;
  for (const { file, size } of files.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
    total += size;
    if (total > keepBytes) await rm(file, { force: true });
  }
}
