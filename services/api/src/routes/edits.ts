import { type EditChange, editCopying, editShot, getShot, listEdits, planEditing } from "@crowdfarm/production";
import { copyEditsRequestSchema, editRequestSchema, runEditsSchema, undoRequestSchema } from "@crowdfarm/spec/api";
import type { FastifyReply } from "fastify";
import type { z } from "zod";
import { acceptDocument } from "../document-body.ts";
import { HttpError } from "../problems.ts";
import { answerOrder, makesBatch } from "./batches.ts";
import type { Routes } from "./routes.ts";
import { runParams } from "./runs.ts";
import { shotParams } from "./shots.ts";
import {
  makesRun,
  readIfMatch,
  revisionHeaders,
  revisionTag,
  type SubmitRequest,
  sendSubmitted,
} from "./submissions.ts";

const tags = ["Edits"];
const changing = { tags, params: shotParams, headers: revisionHeaders };
const config = { role: "submit" } as const;

interface ChangeRequest extends SubmitRequest {
  params: z.output<typeof shotParams>;
  headers: z.output<typeof revisionHeaders>;
}

/** A place in the list of edits, and the step that an undo takes back, mean something only in one revision. */
function baseOf({ headers }: ChangeRequest, isRequired: boolean) {
  const basedOn = readIfMatch(headers["if-match"]);
  if (basedOn !== undefined || !isRequired) return basedOn;
  throw new HttpError(428, 'Say which revision you have seen, as If-Match: "3", so that nobody else\'s edit is lost.');
}

export const editRoutes: Routes = async (app, { studio }) => {
  acceptDocument(app);

  async function answer(request: ChangeRequest, reply: FastifyReply, change: EditChange, needsBase: boolean) {
    const { caller, params, query, headers } = request;
    const { dryRun, ...asked } = query;
    const options = { ...asked, basedOn: baseOf(request, needsBase), idempotencyKey: headers["idempotency-key"] };
    if (dryRun === "true") return reply.code(200).send(await planEditing(studio, caller, params, change, options));
    return sendSubmitted(reply, await editShot(studio, caller, params, change, options));
  }

  app.get(
    "/runs/:id/edits",
    {
      schema: {
        tags,
        operationId: "listRunEdits",
        summary: "A run's edits, and how each fared",
        params: runParams,
        response: { 200: runEditsSchema },
      },
      config: { role: "read" },
    },
    ({ caller, params }) => listEdits(studio, caller, params.id),
  );

  app.get(
    "/shows/:show/shots/:shot/edits",
    {
      schema: {
        tags,
        operationId: "listEdits",
        summary: "The edits of a shot's latest run",
        params: shotParams,
        response: { 200: runEditsSchema },
      },
      config: { role: "read" },
    },
    async ({ caller, params }, reply) => {
      const { latestRun, revision } = await getShot(studio, caller, params);
      const edits = await listEdits(studio, caller, latestRun.id);
      return reply.header("etag", revisionTag(revision)).send(edits);
    },
  );

  app.post(
    "/shows/:show/shots/:shot/edits",
    {
      schema: {
        ...changing,
        ...makesRun,
        operationId: "editShot",
        summary: "Add or remove edits, as the shot's next revision",
        body: editRequestSchema,
      },
      config,
    },
    (request, reply) => answer(request, reply, request.body, Boolean(request.body.remove ?? request.body.keep)),
  );

  app.post(
    "/shows/:show/shots/:shot/edits/undo",
    {
      schema: {
        ...changing,
        ...makesRun,
        operationId: "undoEdits",
        summary: "Go back to the shot's earlier edits, as its next revision",
        body: undoRequestSchema,
      },
      config,
    },
    (request, reply) => answer(request, reply, { undo: request.body }, true),
  );

  app.post(
    "/shows/:show/shots/:shot/edits/copy",
    {
      schema: {
        ...makesBatch,
        ...changing,
        operationId: "copyEdits",
        summary: "Copy a shot's edits to those that share its simulation, as a batch",
        body: copyEditsRequestSchema,
      },
      config,
    },
    (request, reply) => {
      const { caller, params, body } = request;
      return answerOrder(studio, editCopying(studio, caller, params, body, baseOf(request, false)), request, reply);
    },
  );
};
