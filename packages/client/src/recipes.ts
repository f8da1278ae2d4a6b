import type { PartialRecipe } from "@crowdfarm/spec";
import type * as api from "@crowdfarm/spec/api";
import type { Transport } from "./transport.ts";

/** Recipes for the built-in human. To keep one, upload it as a `.recipe.yaml` file. */
export class Recipes {
  readonly #http: Transport;

  constructor(http: Transport) {
    this.#http = http;
  }

  /** A PNG. */
  picture(request: api.PortraitRequest): Promise<Uint8Array> {
    return this.#http.bytes(["recipes", "picture"], { body: JSON.stringify(request) });
  }

  /** A `.glb` file. */
  gltf(request: api.RecipeGltfRequest): Promise<Uint8Array> {
    return this.#http.bytes(["recipes", "gltf"], { body: JSON.stringify(request) });
  }

  random(query: api.RandomRecipeQuery): Promise<PartialRecipe> {
    return this.#http.json(["recipes", "random"], { query });
  }
}
