import { posix } from "node:path";
import { spelledAs } from "@crowdfarm/common";
import type { AssetFiles } from "../asset-files.ts";
import { candidatePaths } from "../side-files.ts";
import { checkArcs } from "./arcs.ts";
import { EARLIEST, valueAt } from "./attribute.ts";
import { firstWord, specsUnder } from "./file/layer.ts";
import { openLayer } from "./file/open-layer.ts";
import { unpackUsdz } from "./file/usdz.ts";

/** What can be decoded. UDIM sets cannot, since a material has one image for each map. */
export function isReadableImage(reference: string): boolean {
  return /\.(png|jpe?g|webp|avif|tiff?|gif)\]?$/i.test(reference) && !reference.includes("<UDIM>");
}

/** A flattened stage names a file of a package as `/a/b.usdz[c.png]`. */
function splitPackaged(reference: string): [outer: string, inner?: string] {
  const at = reference.toLowerCase().indexOf(".usdz[");
  return at < 0 || !reference.endsWith("]") ? [reference] : [reference.slice(0, at + 5), reference.slice(at + 6, -1)];
}

/**
 * Where in an asset an image, or the package that holds it, may be. Flattening makes every path absolute, and the
 * images of several folders may share a name, so the first place for an absolute path is that path from the asset's top.
 */
export function texturePaths(from: string, reference: string): string[] {
  const [outer] = splitPackaged(reference);
  const rooted = outer.startsWith("/") && !outer.includes("\0") ? [posix.normalize(outer).slice(1)] : [];
  return [...rooted, ...candidatePaths(from, outer)];
}

/** The images that a file names and does not hold. It is refused if it needs flattening. */
export function sideTextures(files: AssetFiles): string[] {
  const layer = openLayer(files);
  checkArcs(layer);
  if (layer.contents !== files) return [];
  const properties = specsUnder(layer.root).flatMap((spec) => [...spec.properties]);
  const references = properties.flatMap(([name, property]) =>
    property.type === "asset" && name.startsWith("inputs:") ? (firstWord(valueAt(property, EARLIEST)) ?? []) : [],
  );
  return [...new Set(references)].filter(isReadableImage);
}

/** One that is missing is not looked for in other folders, where many an image of the same name may be. */
export function findTexture({ main, files }: AssetFiles, reference: string): Uint8Array | undefined {
  const [, inner] = splitPackaged(reference);
  const names = [...files.keys()];
  const path = texturePaths(main, reference).flatMap((own) => spelledAs(own, names) ?? [])[0];
  const bytes = files.get(path);
  return bytes && inner !== undefined ? unpackUsdz(path, bytes).get(posix.normalize(inner)) : bytes;
}
