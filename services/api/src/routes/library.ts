import { publishAsset } from "@crowdfarm/production";
import { libraryRequestSchema, libraryVersionSchema, publishQuerySchema } from "@crowdfarm/spec/api";
import { acceptDocument } from "../document-body.ts";
import { addEntryRoutes } from "./entries.ts";
import type { Routes } from "./routes.ts";

const tag = "Library";

export const libraryRoutes: Routes = async (app, options) => {
  acceptDocument(app);

  app.post(
    "/library",
    {
      schema: {
        tags: [tag],
        operationId: "publishLibraryAsset",
        summary: "Make an upload a version of `lib:NAME`. It can never be changed.",
        querystring: publishQuerySchema,
        body: libraryRequestSchema,
        response: { 201: libraryVersionSchema },
      },
      config: { role: "submit" },
    },
    async ({ caller, body, query }, reply) =>
      reply.code(201).send(await publishAsset(options.studio, caller, { ...body, ...query })),
  );

  addEntryRoutes(app, options, {
    kind: "asset",
    path: "/library",
    tag,
    noun: "LibraryAsset",
    versionSchema: libraryVersionSchema,
  });
};
