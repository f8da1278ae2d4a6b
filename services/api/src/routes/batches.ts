import {
  bulk,
  controlBatch,
  getBatch,
  listBatches,
  type Order,
  planBatch,
  type Studio,
  submitBatch,
  wedge,
} from "@crowdfarm/production";
import {
  batchesQuerySchema,
  batchPlanSchema,
  batchSchema,
  batchSummarySchema,
  bulkRequestSchema,
  pageOf,
  submitQuerySchema,
  wedgeRequestSchema,
} from "@crowdfarm/spec/api";
import type { FastifyReply } from "fastify";
import { z } from "zod";
import { acceptDocument } from "../document-body.ts";
import type { Routes } from "./routes.ts";
import { shotParams } from "./shots.ts";
import { keyHeader, type SubmitRequest } from "./submissions.ts";

const tags = ["Batches"];
export const batchParams = z.object({ id: z.string() });

/** What every route that makes a batch has in its schema. */
export const makesBatch = {
  querystring: submitQuerySchema,
  headers: keyHeader,
  response: { 200: batchPlanSchema, 202: batchSchema },
};

export async function answerOrder(studio: Studio, order: Order, request: SubmitRequest, reply: FastifyReply) {
  const { caller, query, headers } = request;
  const { dryRun, ...options } = query;
  if (dryRun === "true") return reply.code(200).send(await planBatch(studio, caller, order, options));
  const batch = await submitBatch(studio, caller, order, { ...options, idempotencyKey: headers["idempotency-key"] });
  const { id, kind, title, counts, user } = batch;
  reply.log.info({ batchId: id, kind, title, counts, user }, "Batch submitted");
  return reply.code(202).header("location", `/v1/batches/${id}`).send(batch);
}

const CONTROLS = [
  ["cancel", "Cancel a batch's unfinished runs"],
  ["retry", "Retry a batch's failed and cancelled runs"],
] as const;

export const batchRoutes: Routes = async (app, { studio }) => {
  acceptDocument(app);

  app.post(
    "/batches",
    {
      schema: {
        tags,
        operationId: "submitShots",
        summary: "Submit many specs, as a batch",
        body: bulkRequestSchema,
        ...makesBatch,
      },
      config: { role: "submit" },
    },
    (request, reply) => answerOrder(studio, bulk(request.body), request, reply),
  );

  app.post(
    "/shows/:show/shots/:shot/wedge",
    {
      schema: {
        tags,
        operationId: "wedgeShot",
        summary: "Run a shot with each of several parameter values, as a batch. The shot's own spec stays as it is.",
        params: shotParams,
        body: wedgeRequestSchema,
        ...makesBatch,
      },
      config: { role: "submit" },
    },
    (request, reply) =>
      answerOrder(studio, wedge(studio, request.caller, request.params, request.body), request, reply),
  );

  app.get(
    "/batches",
    {
      schema: {
        tags,
        operationId: "listBatches",
        summary: "Batches, newest first",
        querystring: batchesQuerySchema,
        response: { 200: pageOf(batchSummarySchema) },
      },
      config: { role: "read" },
    },
    ({ caller, query }) => listBatches(studio, caller, query),
  );

  const ofBatch = { tags, params: batchParams, response: { 200: batchSchema } };
  app.get(
    "/batches/:id",
    {
      schema: { ...ofBatch, operationId: "getBatch", summary: "A batch, with its runs and failures" },
      config: { role: "read" },
    },
    ({ caller, params }) => getBatch(studio, caller, params.id),
  );

  for (const [action, summary] of CONTROLS) {
    app.post(
      `/batches/:id/${action}`,
      { schema: { ...ofBatch, operationId: `${action}Batch`, summary }, config: { role: "submit" } },
      ({ caller, params }) => controlBatch(studio, caller, params.id, action),
    );
  }
};
