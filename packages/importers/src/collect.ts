import { decodeText } from "@crowdfarm/common";
import type { AssetFiles } from "./asset-files.ts";
import { blamingFile } from "./faults.ts";
import { formatOf, isRecipeFile, mainBytes } from "./formats.ts";
import { externalUris, parseContainer } from "./gltf/container.ts";
import { materialLibraries, parseMtl } from "./obj/mtl.ts";
import { findFrames, isSequencePattern } from "./obj/numbering.ts";
import { candidatePaths, missingSideFile, type SideFile } from "./side-files.ts";
import { sideTextures, texturePaths } from "./usd/texture-files.ts";

/** Gathers a file, or a sequence's, and the side files that it refers to. `read` gives undefined for a file that is not there. */
export async function collectAsset(
  name: string,
  read: (relativePath: string) => Promise<Uint8Array | undefined>,
): Promise<AssetFiles> {
  const format = isRecipeFile(name) ? "recipe" : formatOf(name);
  const files = new Map<string, Uint8Array>();
  const take = async (path: string) => {
    const bytes = files.get(path) ?? (await read(path));
    if (bytes) files.set(path, bytes);
    return bytes;
  };
  const follow = async (from: string, reference: string): Promise<SideFile> => {
    for (const path of candidatePaths(from, reference)) {
      const bytes = await take(path);
      if (bytes) return { path, bytes };
    }
    throw missingSideFile(from, reference);
  };

  const [main] = isSequencePattern(name) ? await findFrames(name, async (path) => Boolean(await take(path))) : [name];
  await take(main);
  const bytes = mainBytes({ main, files });
  if (format === "gltf") {
    for (const uri of externalUris(parseContainer(main, bytes).json)) await follow(main, uri);
  } else if (format === "usd") {
    // A missing texture is only warned of, since a stage may be wanted for its camera.
    const references = await blamingFile(main, () => sideTextures({ main, files }));
    for (const reference of references) for (const path of texturePaths(main, reference)) if (await take(path)) break;
  } else if (format === "obj") {
    for (const reference of materialLibraries(decodeText(bytes))) {
      const library = await follow(main, reference);
      for (const { maps } of parseMtl(library.path, decodeText(library.bytes))) {
        for (const map of Object.values(maps)) await follow(library.path, map.reference);
      }
    }
  }
  return { main, files };
}
