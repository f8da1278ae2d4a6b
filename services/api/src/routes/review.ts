import { findPicture, findThumbnail, listAgents, listFrames, pickAgent, selectAgents } from "@crowdfarm/production";
import {
  frameAgentsSchema,
  framesSchema,
  PICTURE_KINDS,
  pickQuerySchema,
  pickSchema,
  selectionSchema,
  selectRequestSchema,
} from "@crowdfarm/spec/api";
import type { FastifyReply } from "fastify";
import { z } from "zod";
import { clientHas } from "../etags.ts";
import { acceptJson } from "../json-body.ts";
import { documented } from "../openapi.ts";
import type { Routes } from "./routes.ts";
import { runParams } from "./runs.ts";

const tags = ["Review"];
const config = { role: "read" } as const;
const frameParams = runParams.extend({ frame: z.coerce.number().pipe(z.int32()) });

const PICTURES = {
  preview: { operationId: "getPreview", summary: "A frame's preview, as soon as it is drawn" },
  render: { operationId: "getRender", summary: "A frame's render, as soon as it is there" },
  ids: { operationId: "getIdImage", summary: "Which agent is at each pixel of a frame" },
};

function picture(type: string) {
  return {
    ...config,
    ...documented({ response: { 200: { description: "The picture", content: { [type]: { schema: z.file() } } } } }),
  };
}

async function sendPicture(
  reply: FastifyReply,
  type: string,
  { sha256, read }: { sha256: string; read(): Promise<Uint8Array> },
) {
  const etag = `"${sha256}"`;
  if (clientHas(reply.request, etag)) return reply.code(304).header("etag", etag).send();
  const bytes = await read();
  const headers = {
    "content-type": type,
    "x-content-type-options": "nosniff",
    "cache-control": "private, no-cache",
    etag,
  };
  return reply.headers(headers).send(bytes);
}

export const reviewRoutes: Routes = async (app, { studio }) => {
  acceptJson(app);

  app.get(
    "/runs/:id/frames",
    {
      schema: {
        tags,
        operationId: "listFrames",
        summary: "A run's pictures, and which are there",
        params: runParams,
        response: { 200: framesSchema },
      },
      config,
    },
    ({ caller, params }) => listFrames(studio, caller, params.id),
  );

  for (const kind of PICTURE_KINDS) {
    app.get(
      `/runs/:id/frames/:frame/${kind}`,
      { schema: { tags, ...PICTURES[kind], params: frameParams }, config: picture("image/png") },
      async ({ caller, params }, reply) =>
        sendPicture(reply, "image/png", await findPicture(studio, caller, params.id, params.frame, kind)),
    );
  }

  app.get(
    "/runs/:id/thumbnail",
    {
      schema: { tags, operationId: "getThumbnail", summary: "A run's middle preview, small", params: runParams },
      config: picture("image/jpeg"),
    },
    async ({ caller, params }, reply) =>
      sendPicture(reply, "image/jpeg", await findThumbnail(studio, caller, params.id)),
  );

  app.get(
    "/runs/:id/frames/:frame/agents",
    {
      schema: {
        tags,
        operationId: "listAgents",
        summary: "The agents that show on a frame",
        params: frameParams,
        response: { 200: frameAgentsSchema },
      },
      config,
    },
    ({ caller, params }) => listAgents(studio, caller, params.id, params.frame),
  );

  app.get(
    "/runs/:id/frames/:frame/pick",
    {
      schema: {
        tags,
        operationId: "pickAgent",
        summary: "The agent at a pixel",
        params: frameParams,
        querystring: pickQuerySchema,
        response: { 200: pickSchema },
      },
      config,
    },
    ({ caller, params, query }) => pickAgent(studio, caller, params.id, params.frame, query.x, query.y),
  );

  app.post(
    "/runs/:id/select",
    {
      schema: {
        tags,
        operationId: "selectAgents",
        summary: "Find agents by a region of a frame, or by their size and time on screen",
        params: runParams,
        body: selectRequestSchema,
        response: { 200: selectionSchema },
      },
      config,
    },
    ({ caller, params, body }) => selectAgents(studio, caller, params.id, body),
  );
};
