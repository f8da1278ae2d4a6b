import type { Database } from "@crowdfarm/database";
import type { Farm } from "@crowdfarm/farm";
import type { AssetSummary } from "@crowdfarm/spec";
import type { Portrait, RecipeGltf } from "@crowdfarm/spec/api";
import type { AssetFiles } from "@crowdfarm/stages";
import type { BlobStore } from "@crowdfarm/storage";

/** What production stands on, in either profile. */
export interface Studio {
  db: Database;
  farm: Farm;
  store: BlobStore;
  /** Throws `InputError` for files that cannot be imported. */
  prober: { probe(files: AssetFiles): Promise<AssetSummary> };
  recipes: {
    drawPortrait(portrait: Portrait): Promise<Uint8Array>;
    recipeGltf(request: RecipeGltf): Promise<Uint8Array>;
  };
}
