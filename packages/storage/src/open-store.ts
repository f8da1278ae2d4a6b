import { fileURLToPath } from "node:url";
import { InputError } from "@crowdfarm/common";
import type { Backend } from "./backend.ts";
import { BlobStore } from "./blob-store.ts";
import { CachedBackend, type CacheOptions } from "./cached-backend.ts";
import { DirectoryBackend } from "./directory-backend.ts";

/** Opens `s3://bucket/prefix`, which takes its settings from the standard `AWS_*` variables, or `file:///directory`. */
export async function openStore(url: string, cache?: CacheOptions): Promise<BlobStore> {
  const backend = await openBackend(url);
  return new BlobStore(cache ? new CachedBackend(backend, cache) : backend);
}

async function openBackend(url: string): Promise<Backend> {
  if (url.startsWith("file://")) return new DirectoryBackend(directoryOf(url), true);
  // As in the AWS command line, the prefix is taken literally.
  const [, bucket, prefix = ""] = /^s3:\/\/([\w.-]+)(?:\/(.*?)\/*)?$/.exec(url) ?? [];
  if (!bucket) throw badUrl();
  const { S3Backend } = await import("./s3-backend.ts");
  return new S3Backend(bucket, prefix);
}

function directoryOf(url: string): string {
  try {
    return fileURLToPath(url);
  } catch {
    throw badUrl();
  }
}

/** It does not repeat the URL, which may hold a secret. */
function badUrl(): InputError {
  return new InputError("The storage URL must look like s3://bucket/prefix or file:///absolute/directory.");
}
