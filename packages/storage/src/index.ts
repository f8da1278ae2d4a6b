export type { StoredFile } from "./backend.ts";
export type { BlobStore } from "./blob-store.ts";
export type { CacheOptions } from "./cached-backend.ts";
export { CorruptBlobError, MissingBlobError, StorageUnavailableError } from "./errors.ts";
export { openStore } from "./open-store.ts";
