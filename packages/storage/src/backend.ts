export interface StoredFile {
  name: string;
  bytes: number;
  /** By the storage's own clock. Writing a blob again renews it. */
  writtenAt: Date;
  /** A draft, which a writer is making or has left. */
  isPartial: boolean;
}

/** A blob or a draft, in its folder. Nothing else in a store is crowdfarm's to list or to delete. */
export const OWN_KEY = /^([0-9a-f]{2})[\\/](\1[0-9a-f]{62}(\.[0-9a-f-]{36}\.part)?)$/;

/** Where bytes are kept. It trusts its names and checks nothing: `BlobStore` does that for every backend. */
export interface Backend {
  /** Undefined when there is no such blob. */
  get(name: string): Promise<AsyncIterable<Uint8Array> | undefined>;
  /** Whole or not at all. It replaces what is there, so writing a blob again mends it. */
  put(name: string, bytes: Uint8Array): Promise<void>;
  has(name: string): Promise<boolean>;
  list(): AsyncGenerator<StoredFile>;
  /** Only if it was last written before the given time, and says whether it did. */
  delete(name: string, writtenBefore?: Date): Promise<boolean>;
  close(): void;
}

/** The bytes in a buffer of their own, so that a typed array of any width can view them from the start. */
export async function collect(chunks: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  for await (const chunk of chunks) pieces.push(chunk);
  const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
  }
  return bytes;
}
