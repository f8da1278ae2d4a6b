import path from "node:path";
import { LIMITS, theLimit } from "@crowdfarm/common";
import type { AssetFiles } from "./asset-files.ts";
import { fileFault } from "./faults.ts";

export type Format = "gltf" | "usd" | "obj" | "bvh" | "chan" | "table";

const FORMATS = new Map<string, Format>([
  [".gltf", "gltf"],
  [".glb", "gltf"],
  [".usd", "usd"],
  [".usda", "usd"],
  [".usdc", "usd"],
  [".usdz", "usd"],
  [".obj", "obj"],
  [".bvh", "bvh"],
  [".chan", "chan"],
  [".csv", "table"],
  [".tsv", "table"],
  // What Excel calls a table with tabs.
  [".txt", "table"],
]);

const CONVERTIBLE = /^\.(fbx|abc|dae|blend|m[ab])$/;

export function isRecipeFile(file: string): boolean {
  return /\.recipe\.(ya?ml|json)$/i.test(file);
}

export function formatOf(file: string): Format {
  const extension = path.posix.extname(file).toLowerCase();
  const format = FORMATS.get(extension);
  if (format) return format;
  throw fileFault(
    file,
    CONVERTIBLE.test(extension)
      ? `crowdfarm does not read ${extension} files. Export it as glTF (.glb) or USD, for instance from Blender or Houdini.`
      : `its extension is not one that crowdfarm reads. Use ${[...FORMATS.keys(), ".recipe.yaml", ".recipe.json"].join(", ")}.`,
  );
}

export function mainBytes({ main, files }: AssetFiles): Uint8Array {
  const bytes = files.get(main);
  if (!bytes) throw fileFault(main, "there is no such file.");
  if (bytes.length === 0) throw fileFault(main, "it is empty.");
  if (bytes.length > LIMITS.textFileBytes && !/\.(glb|usd[cz]?)$/i.test(main)) {
    throw fileFault(
      main,
      `it is over ${theLimit("textFileBytes", "for a text file")}. Split it, or export a .glb or a .usdc.`,
    );
  }
  // A pointer is what a checkout holds in place of the file when Git LFS is not set up.
  if (new TextDecoder().decode(bytes.subarray(0, 23)) === "version https://git-lfs") {
    throw fileFault(main, "it is a Git LFS pointer, not the file itself. Run `git lfs pull`.");
  }
  return bytes;
}
