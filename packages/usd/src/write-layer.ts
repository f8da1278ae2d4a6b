import { posix } from "node:path";
import type { Files, Layer } from "./layer.ts";
import { writeUsda } from "./usda.ts";
import { hasBulk, writeUsdc } from "./usdc.ts";

/** A layer's structure as text that a TD can read, over its bulk data in a binary sublayer beside it. */
export function writeLayer(path: string, layer: Layer): Files {
  if (!layer.prims.some(hasBulk)) return new Map([[path, writeUsda(layer)]]);
  const bulkPath = path.replace(/\.usda$/, ".usdc");
  const subLayers = [...(layer.subLayers ?? []), relativeAsset(path, bulkPath)];
  return new Map([
    [path, writeUsda({ ...layer, subLayers })],
    [bulkPath, writeUsdc(layer)],
  ]);
}

/** How one file of the output names another, so that the folder works wherever it is moved. */
export function relativeAsset(from: string, to: string): string {
  const path = posix.relative(posix.dirname(`/${from}`), `/${to}`);
  return path.startsWith("../") ? path : `./${path}`;
}
