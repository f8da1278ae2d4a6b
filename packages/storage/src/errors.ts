export class MissingBlobError extends Error {
  override name = "MissingBlobError";

  constructor(readonly sha256: string) {
    super(`Blob ${sha256} is not in storage.`);
  }
}

export class CorruptBlobError extends Error {
  override name = "CorruptBlobError";

  constructor(readonly sha256: string) {
    super(`Blob ${sha256} is corrupt: its bytes no longer have that hash.`);
  }
}

/** An outage: the same request may work later. A refusal, such as a wrong key or bucket, is not one. */
export class StorageUnavailableError extends Error {
  override name = "StorageUnavailableError";
}
