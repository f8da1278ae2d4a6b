import { LIMITS, theLimit } from "@crowdfarm/common";
import { randomRecipe, recipeSchema } from "@crowdfarm/spec";
import { portraitRequestSchema, randomRecipeQuerySchema, recipeGltfRequestSchema } from "@crowdfarm/spec/api";
import type { FastifyReply } from "fastify";
import { z } from "zod";
import { acceptJson } from "../json-body.ts";
import { documented } from "../openapi.ts";
import { HttpError } from "../problems.ts";
import type { Routes } from "./routes.ts";

const tags = ["Recipes"];
const PNG = "image/png";
const GLB = "model/gltf-binary";

/** These are POSTs only because a recipe is too long for a URL. They keep nothing, so any token may ask. */
function giving(description: string, type: string) {
  const response = { 200: { description, content: { [type]: { schema: z.file() } } } };
  return { role: "read" as const, ...documented({ response }) };
}

export const recipeRoutes: Routes = async (app, { studio }) => {
  acceptJson(app);

  let waiting = 0;
  async function send(reply: FastifyReply, type: string, make: () => Promise<Uint8Array>) {
    if (waiting >= LIMITS.waitingRecipes) {
      reply.header("retry-after", 1);
      throw new HttpError(429, `The service is at ${theLimit("waitingRecipes", "recipes to build")}. Try again.`);
    }
    waiting++;
    const bytes = await make().finally(() => waiting--);
    return reply.type(type).send(Buffer.from(bytes));
  }

  app.post(
    "/recipes/picture",
    {
      schema: { tags, operationId: "drawRecipe", summary: "A picture of a recipe", body: portraitRequestSchema },
      config: giving("The picture", PNG),
    },
    ({ body }, reply) => send(reply, PNG, () => studio.recipes.drawPortrait(body)),
  );

  app.post(
    "/recipes/gltf",
    {
      schema: {
        tags,
        operationId: "exportRecipe",
        summary: "A recipe as glTF, with its clips and expressions",
        body: recipeGltfRequestSchema,
      },
      config: giving("The .glb file", GLB),
    },
    ({ body }, reply) => send(reply, GLB, () => studio.recipes.recipeGltf(body)),
  );

  app.get(
    "/recipes/random",
    {
      schema: {
        tags,
        operationId: "getRandomRecipe",
        summary: "A recipe, drawn as a cast's members are",
        querystring: randomRecipeQuerySchema,
        response: { 200: recipeSchema },
      },
      config: { role: "read" },
    },
    async ({ query }) => randomRecipe(query.seed, query.palette),
  );
};
