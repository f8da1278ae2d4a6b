import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { quote, sha256 } from "@crowdfarm/common";
import { type Backend, collect, OWN_KEY, type StoredFile } from "./backend.ts";
import { CorruptBlobError, MissingBlobError } from "./errors.ts";

/** An immutable blob, named by its content. */
export interface BlobRef {
  sha256: string;
  bytes: number;
}

const MARK = new TextEncoder().encode("This is the storage of a crowdfarm.\n");
const MARK_NAME = sha256(MARK);

/** Blobs named by their SHA-256, and verified whenever they are read. */
export class BlobStore {
  readonly #backend: Backend;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  async write(bytes: Uint8Array): Promise<BlobRef> {
    const name = sha256(bytes);
    await this.#backend.put(name, bytes);
    return { sha256: name, bytes: bytes.length };
  }

  async read(name: string): Promise<Uint8Array> {
    return collect(verified(name, await this.#open(name)));
  }

  /** A corrupt blob fails in place of its last chunk, so no reader ever gets the whole of it. */
  async stream(name: string): Promise<Readable> {
    const chunks = verified(name, await this.#open(name));
    // Starting the generator here makes it release its source even if the stream is destroyed unread.
    const first = await chunks.next();
    const stream = Readable.from(chunks, { objectMode: false });
    if (!first.done) stream.unshift(first.value);
    return stream;
  }

  async has(name: string): Promise<boolean> {
    return this.#backend.has(checked(name));
  }

  /** Blobs and drafts, in no order, and nothing else that may lie among them. */
  async *list(): AsyncGenerator<StoredFile> {
    for await (const file of this.#backend.list()) if (file.name !== MARK_NAME) yield file;
  }

  /** Takes a name from `list`. Returns false, and leaves it, if it has been written since `writtenBefore`. */
  async delete(name: string, writtenBefore?: Date): Promise<boolean> {
    return this.#backend.delete(OWN_KEY.test(`${name.slice(0, 2)}/${name}`) ? name : checked(name), writtenBefore);
  }

  /** Writes a blob that tells this place from an empty one, such as a share that is not mounted. It is never listed. */
  async mark(): Promise<void> {
    await this.write(MARK);
  }

  isMarked(): Promise<boolean> {
    return this.has(MARK_NAME);
  }

  close(): void {
    this.#backend.close();
  }

  async #open(name: string): Promise<AsyncIterable<Uint8Array>> {
    const chunks = await this.#backend.get(checked(name));
    if (!chunks) throw new MissingBlobError(name);
    return chunks;
  }
}

/** A name becomes a path or a key, so nothing but a hash gets that far. */
function checked(name: string): string {
  if (!/^[0-9a-f]{64}$/.test(name)) throw new TypeError(`${quote(name)} is not a SHA-256 in lower-case hexadecimal.`);
  return name;
}

async function* verified(name: string, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const hash = createHash("sha256");
  let held: Uint8Array | undefined;
  for await (const chunk of chunks) {
    hash.update(chunk);
    if (held) yield held;
    held = chunk;
  }
  if (hash.digest("hex") !== name) throw new CorruptBlobError(name);
  if (held) yield held;
}
