import path from "node:path";
import { InputError, LIMITS, messageOf, quote, theLimit } from "@crowdfarm/common";
import { checkUploader, getAsset, listAssetFiles, openAssetFile, uploadAsset } from "@crowdfarm/production";
import { nameSchema } from "@crowdfarm/spec";
import { assetListingSchema, assetSchema } from "@crowdfarm/spec/api";
import multipart from "@fastify/multipart";
import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { documented } from "../openapi.ts";
import { faultsError, HttpError } from "../problems.ts";
import type { Routes } from "./routes.ts";

/** More than the boundaries and headers of any upload come to. */
const FRAMING_BYTES = LIMITS.uploadFiles * 2048;

const BYTES = "application/octet-stream";

const HOW_TO_UPLOAD = "Send the files as multipart/form-data, the main one first: curl -F file=@a.gltf -F file=@a.bin";

const showQuery = (meaning: string) => z.strictObject({ show: nameSchema.optional().describe(meaning) });

export const assetRoutes: Routes = async (app, { studio }) => {
  await app.register(multipart, {
    preservePath: true,
    // `readUpload` counts the bytes of all the files together.
    limits: { fileSize: Number.POSITIVE_INFINITY, parts: LIMITS.uploadFiles },
  });
  app.addContentTypeParser("*", (_request, _body, done) => done(null));

  app.post(
    "/assets",
    {
      schema: {
        tags: ["Assets"],
        operationId: "uploadAsset",
        summary: "Upload a file and its side files",
        description: "The first file is the main one. The names of the others may be their paths from it.",
        querystring: showQuery("The show that it belongs to. Without one, every show may use it."),
        response: { 201: assetSchema },
      },
      config: {
        role: "submit",
        ...documented({ consumes: ["multipart/form-data"], body: z.object({ file: z.array(z.file()) }) }),
      },
    },
    async (request, reply) => {
      checkUploader(request.caller, request.query.show);
      const asset = await uploadAsset(studio, await readUpload(request), request.query.show).catch((error: unknown) => {
        throw error instanceof InputError ? fileFault(422, error.message) : error;
      });
      request.log.info({ assetId: asset.id, show: asset.show, file: asset.summary.file }, "Asset uploaded");
      return reply.code(201).header("location", `/v1/assets/${asset.id}`).send(asset);
    },
  );

  app.get(
    "/assets/:id",
    {
      schema: {
        tags: ["Assets"],
        operationId: "getAsset",
        summary: "An asset's summary",
        params: z.object({ id: z.string() }),
        querystring: showQuery("Find it only if this show may use it."),
        response: { 200: assetSchema },
      },
      config: { role: "read" },
    },
    ({ caller, params, query }) => getAsset(studio, caller, params.id, query.show),
  );

  app.get(
    "/assets/:id/files",
    {
      schema: {
        tags: ["Assets"],
        operationId: "listAssetFiles",
        summary: "The files of an upload",
        params: z.object({ id: z.string() }),
        response: { 200: assetListingSchema },
      },
      config: { role: "read" },
    },
    ({ caller, params }) => listAssetFiles(studio, caller, params.id),
  );

  app.get(
    "/assets/:id/files/:sha256",
    {
      schema: {
        tags: ["Assets"],
        operationId: "getAssetFile",
        summary: "One file of an upload, by its hash",
        params: z.object({ id: z.string(), sha256: z.string() }),
      },
      config: {
        role: "read",
        ...documented({ response: { 200: { description: "The file", content: { [BYTES]: { schema: z.file() } } } } }),
      },
    },
    async ({ caller, params }, reply) => {
      const stream = await openAssetFile(studio, caller, params.id, params.sha256);
      return reply.headers({ "content-type": BYTES, "x-content-type-options": "nosniff" }).send(stream);
    },
  );
};

function fileFault(status: number, message: string): HttpError {
  return new HttpError(status, message, [{ field: "file", message }]);
}

function tooLarge(): HttpError {
  return fileFault(413, `The upload is over ${theLimit("uploadBytes")}. Split the asset.`);
}

async function readUpload(request: FastifyRequest) {
  if (!request.isMultipart()) throw new HttpError(415, HOW_TO_UPLOAD);
  if (Number(request.headers["content-length"]) > LIMITS.uploadBytes + FRAMING_BYTES) throw tooLarge();
  const files = new Map<string, Uint8Array>();
  let bytes = 0;
  try {
    for await (const part of request.parts()) {
      if (part.type === "field" || !part.filename) {
        // Passing over a `show` field would give the asset to the whole studio.
        const message = `is not a file. A show goes in the URL, as ?show=NAME. ${HOW_TO_UPLOAD}`;
        throw faultsError(400, [{ field: part.fieldname, message }]);
      }
      const name = fileName(part.filename);
      if (files.has(name)) throw fileFault(400, `Two files are named ${quote(name)}. Name each by its relative path.`);
      const pieces: Buffer[] = [];
      for await (const piece of part.file) {
        bytes += piece.length;
        if (bytes > LIMITS.uploadBytes) throw tooLarge();
        pieces.push(piece);
      }
      files.set(name, Buffer.concat(pieces));
    }
  } catch (error) {
    if (error instanceof HttpError) throw error;
    if (error instanceof request.server.multipartErrors.PartsLimitError) {
      throw fileFault(413, `The upload is over ${theLimit("uploadFiles", "files")}.`);
    }
    throw fileFault(400, `The upload cannot be read: ${messageOf(error)}. ${HOW_TO_UPLOAD}`);
  }
  const [main] = files.keys();
  if (main === undefined) throw fileFault(400, `The upload holds no file. ${HOW_TO_UPLOAD}`);
  return { main, files };
}

/** Browsers, fetch and curl all send a quotation mark as %22, and leave every other percent sign alone. */
function fileName(sent: string): string {
  return path.posix.normalize(sent.replaceAll("%22", '"'));
}
