import { LIMITS, sha256 } from "@crowdfarm/common";
import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { tinyShot } from "../../../tests/support/shots.ts";
import { problemOf } from "./testing/problems.ts";
import { openTestApi } from "./testing/test-api.ts";

let api;
beforeAll(async () => {
  api = await openTestApi();
});
afterAll(() => api.close());

describe("recipes", () => {
  it("are uploaded, published and cast by name, and a faulty one is refused by its fields", async () => {
    const refused = problemOf(await api.upload([["ada.recipe.yaml", "hair: perm\nbuild: 3"]]), 422);
    expect(refused.detail).toMatch(/^"ada.recipe.yaml": build: must be at most 1.*\nhair: must be "short" or/);

    const { id, summary } = (await api.upload([["ada.recipe.json", '{"hair": "bun"}']])).json();
    expect(summary).toEqual({ kind: "recipe", file: "ada.recipe.json", recipe: { hair: "bun" } });
    await api.accepted("/library", { name: "ada", asset: id });
    const run = await api.accepted(
      "/shots",
      tinyShot({ characters: { person: { asset: "lib:ada@1", cast: { count: 2 } } } }),
    );
    const names = (await api.get(`/v1/runs/${run.id}/jobs`)).items.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(["prepare/character/person_001", "prepare/character/person_002"]));
  });

  it("are drawn as each setting asks", async () => {
    const recipe = await api.get("/v1/recipes/random?seed=3");
    const changes = [
      {},
      { turn: 90 },
      { clip: "cheer" },
      { phase: 0.3 },
      { lod: 2 },
      { expression: "shout" },
      { framing: "body" },
    ];
    const pictures = new Set();
    for (const change of changes) {
      const { rawPayload } = await api.send("/recipes/picture", {
        recipe,
        framing: "face",
        resolution: [48, 64],
        ...change,
      });
      expect(await sharp(rawPayload).metadata()).toMatchObject({ format: "png", width: 48, height: 64 });
      pictures.add(sha256(rawPayload));
    }
    expect(pictures.size).toBe(changes.length);
    const { errors } = problemOf(await api.send("/recipes/picture", { recipe: { hat: "fez" }, lod: 4 }), 400);
    expect(errors.map(({ field }) => field)).toEqual(["recipe.hat", "lod"]);
  });

  it("wait in a line of bounded length", async () => {
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    const studio = { ...api.studio, recipes: { recipeGltf: () => held } };
    const app = await api.appWith({ kind: "loopback" }, { studio });
    onTestFinished(() => app.close());
    const ask = () => app.inject({ method: "POST", url: "/v1/recipes/gltf" });
    const answers = Array.from({ length: LIMITS.waitingRecipes + 1 }, ask);
    problemOf(await Promise.race(answers), 429);
    release(new Uint8Array(1));
    const served = (await Promise.all(answers)).filter(({ statusCode }) => statusCode === 200);
    expect(served).toHaveLength(LIMITS.waitingRecipes);
    expect((await ask()).statusCode).toBe(200);
  });
});
