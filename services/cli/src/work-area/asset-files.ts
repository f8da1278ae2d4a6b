import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { InputError, sha256 } from "@crowdfarm/common";
import type { AssetListing } from "@crowdfarm/spec/api";
import { assetId } from "@crowdfarm/stages";
import type { Connection } from "../connection.ts";
import { readAsset } from "../local-files.ts";
import { staysInside } from "../output/folder.ts";

/**
 * Where an upload's files go in a folder of their own, by their paths in the upload. Side files may lie above the main
 * one, so it is put deep enough for them to stay inside. Undefined if some path cannot be.
 */
export function placesOf({ files }: Pick<AssetListing, "files">): Map<string, string> | undefined {
  const depth = Math.max(...files.map((file) => /^(\.\.\/)*/.exec(file.path)?.[0].length ?? 0)) / "../".length;
  if (files.some((file) => /^(\/|[a-z]:)/i.test(file.path))) return undefined;
  const places = files.map((file) => path.posix.join("_/".repeat(depth), file.path));
  const folded = places.map((place) => place.toLowerCase());
  const collides = folded.some((place, i) => folded.some((other, j) => i !== j && `${other}/`.startsWith(`${place}/`)));
  const fits = (place: string) => staysInside(place) && place.split("/").every((part) => Buffer.byteLength(part) < 256);
  return !collides && places.every(fits) ? new Map(files.map((file, i) => [file.path, places[i]])) : undefined;
}

/** Writes an upload under `assets/`, and gives its main file's path from the work area, if it can be written. */
export async function writeAsset(connection: Connection, id: string, area: string): Promise<string | undefined> {
  const listing = await connection.call((client) => client.assetFiles(id));
  const places = placesOf(listing);
  if (!places) return undefined;
  const stem = path.posix
    .parse(listing.main)
    .name.replace(/[^\p{L}\d_-]/gu, "_")
    .slice(0, 40);
  const placeOf = (file: string) => `assets/${stem}-${sha256(Buffer.from(id)).slice(0, 8)}/${places.get(file)}`;
  for (const file of listing.files) {
    const bytes = await connection.call((client) => client.assetFile(id, file.sha256));
    if (sha256(bytes) !== file.sha256) throw new Error(`${placeOf(file.path)} arrived damaged. Check out again.`);
    const target = path.join(area, placeOf(file.path));
    await mkdir(path.dirname(target), { recursive: true });
    await writeFile(target, bytes, { flag: "wx" });
  }
  return placeOf(listing.main);
}

/** An upload that was not made by the command line may hold more files, or lay them out otherwise. */
export async function uploadsAs(file: string, id: string): Promise<boolean> {
  try {
    return assetId(await readAsset(file)) === id;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
