import path from "node:path";
import { findResult } from "@crowdfarm/production";
import { catalogManifestSchema, INVENTORY_FILE, inventorySchema, manifestSchema } from "@crowdfarm/spec";
import type { FastifyReply } from "fastify";
import { z } from "zod";
import { clientHas } from "../etags.ts";
import { documented } from "../openapi.ts";
import type { Routes } from "./routes.ts";
import { runParams } from "./runs.ts";

const tags = ["Results"];
const BYTES = "application/octet-stream";

/** None of these is run by a browser, which matters since textures come from uploads. */
const CONTENT_TYPES: Record<string, string> = {
  ".csv": "text/csv; charset=utf-8",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".json": "application/json; charset=utf-8",
  ".png": "image/png",
  ".usda": "model/vnd.usda",
  ".webp": "image/webp",
};

export const resultRoutes: Routes = async (app, { studio }) => {
  async function sendFile(reply: FastifyReply, runId: string, file: string) {
    const { sha256, bytes, open } = await findResult(studio, reply.request.caller, runId, file);
    const etag = `"${sha256}"`;
    if (clientHas(reply.request, etag)) return reply.code(304).header("etag", etag).send();
    const stream = await open();
    reply.headers({
      "content-type": CONTENT_TYPES[path.posix.extname(file).toLowerCase()] ?? BYTES,
      "content-length": bytes,
      // The names that stages choose are plain. This keeps the header whole whatever they come to be.
      "content-disposition": `inline; filename="${path.posix.basename(file).replace(/[^\w.-]/g, "_")}"`,
      "x-content-type-options": "nosniff",
      "cache-control": "private, no-cache",
      etag,
    });
    return reply.send(stream);
  }

  app.get(
    "/runs/:id/manifest",
    {
      schema: { tags, operationId: "getManifest", summary: "A succeeded run's manifest.json", params: runParams },
      config: { role: "read", ...documented({ response: { 200: z.union([manifestSchema, catalogManifestSchema]) } }) },
    },
    ({ params }, reply) => sendFile(reply, params.id, "manifest.json"),
  );

  app.get(
    "/runs/:id/inventory",
    {
      schema: {
        tags,
        operationId: "getInventory",
        summary: "A built catalog's coverage and faults",
        params: runParams,
      },
      config: { role: "read", ...documented({ response: { 200: inventorySchema } }) },
    },
    ({ params }, reply) => sendFile(reply, params.id, INVENTORY_FILE),
  );

  app.get(
    "/runs/:id/files/*",
    {
      schema: {
        tags,
        operationId: "getFile",
        summary: "A file of a succeeded run",
        params: runParams.extend({ "*": z.string() }),
      },
      config: {
        role: "read",
        ...documented({
          params: runParams.extend({ path: z.string().describe("As the manifest lists it.") }),
          response: { 200: { description: "The file", content: { [BYTES]: { schema: z.file() } } } },
        }),
      },
    },
    ({ params }, reply) => sendFile(reply, params.id, params["*"]),
  );
};
