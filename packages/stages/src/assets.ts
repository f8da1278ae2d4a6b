import { canonicalJson, compareText, sha256 } from "@crowdfarm/common";
import type { BlobRef, JobContext } from "@crowdfarm/farm/graph";
import type { AssetFiles } from "@crowdfarm/importers";

// An asset is its files, and a listing of them whose hash is its id. So an id is all that a worker needs.

const ID_PREFIX = "sha256:";

interface Listing {
  format: 1;
  main: string;
  /** Paths and hashes, sorted. */
  files: [string, string][];
}

function listingOf({ main, files }: AssetFiles): Uint8Array {
  const hashes = [...files].map(([path, bytes]): [string, string] => [path, sha256(bytes)]);
  const listing: Listing = { format: 1, main, files: hashes.sort(([a], [b]) => compareText(a, b)) };
  return new TextEncoder().encode(canonicalJson(listing));
}

function parseListing(bytes: Uint8Array): Listing {
  return JSON.parse(new TextDecoder().decode(bytes));
}

export function assetId(asset: AssetFiles): string {
  return ID_PREFIX + sha256(listingOf(asset));
}

/** Returns its id. */
export async function storeAsset(asset: AssetFiles, write: (bytes: Uint8Array) => Promise<BlobRef>): Promise<string> {
  for (const bytes of asset.files.values()) await write(bytes);
  return ID_PREFIX + (await write(listingOf(asset))).sha256;
}

export async function loadAsset(context: JobContext, id: string): Promise<AssetFiles> {
  const listing = parseListing(await context.read(id.slice(ID_PREFIX.length)));
  const files = new Map<string, Uint8Array>();
  for (const [path, hash] of listing.files) files.set(path, await context.read(hash));
  return { main: listing.main, files };
}

export async function filesOfAsset(id: string, read: (hash: string) => Promise<Uint8Array>) {
  const { main, files } = parseListing(await read(id.slice(ID_PREFIX.length)));
  return { main, files: files.map(([path, sha256]) => ({ path, sha256 })) };
}

/** The hashes of its listing and, if that can be read, of its files. */
export async function blobsOfAsset(id: string, read: (hash: string) => Promise<Uint8Array | undefined>) {
  const name = id.slice(ID_PREFIX.length);
  const bytes = await read(name);
  return [name, ...(bytes ? parseListing(bytes).files.map(([, hash]) => hash) : [])];
}
