import { decodeText } from "@crowdfarm/common";
import { type AssetFiles, fileFault, isRecipeFile, mainBytes, probeAsset as probeImported } from "@crowdfarm/importers";
import { type AssetSummary, parseRecipe, parseSpecText, SpecError } from "@crowdfarm/spec";

export { collectAsset, NeedsFlattening } from "@crowdfarm/importers";

/** A recipe is written as a spec is, and its summary holds the whole of it. */
export async function probeAsset(files: AssetFiles): Promise<AssetSummary> {
  if (!isRecipeFile(files.main)) return probeImported(files);
  try {
    return { kind: "recipe", file: files.main, recipe: parseRecipe(parseSpecText(decodeText(mainBytes(files)))) };
  } catch (error) {
    throw error instanceof SpecError ? fileFault(files.main, error.message) : error;
  }
}
