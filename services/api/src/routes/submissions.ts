import { quote } from "@crowdfarm/common";
import { type Caller, planSubmission, type Studio, type Submission, submitShot } from "@crowdfarm/production";
import { shotSchema } from "@crowdfarm/spec";
import { planSchema, runSchema, submitQuerySchema } from "@crowdfarm/spec/api";
import type { FastifyReply } from "fastify";
import { z } from "zod";
import { acceptDocument, DOCUMENT_TYPES } from "../document-body.ts";
import { documented } from "../openapi.ts";
import { faultsError } from "../problems.ts";
import type { Routes } from "./routes.ts";

export const keyHeader = z.looseObject({
  "idempotency-key": z
    .string()
    .min(1)
    .max(255)
    .optional()
    .describe("Repeating a request with the same key gives the same run or batch."),
});

export const revisionHeaders = keyHeader.extend({
  "if-match": z
    .string()
    .optional()
    .describe('The shot\'s ETag, or its revision as `"3"`; `"0"` for a shot that must be new.'),
});

/** What every route that makes a run has in its schema. */
export const makesRun = { querystring: submitQuerySchema, response: { 200: planSchema, 202: runSchema } };

export interface SubmitRequest {
  caller: Caller;
  query: z.output<typeof submitQuerySchema>;
  headers: z.output<typeof keyHeader>;
}

export const submissionRoutes: Routes = async (app, { studio }) => {
  acceptDocument(app);

  app.post(
    "/shots",
    {
      schema: {
        tags: ["Shots"],
        operationId: "submitShot",
        summary: "Submit a spec, as the next revision of its shot",
        headers: revisionHeaders,
        ...makesRun,
      },
      config: {
        role: "submit",
        // A rig can supply these.
        ...documented({ consumes: DOCUMENT_TYPES, body: shotSchema.partial({ characters: true, layers: true }) }),
      },
    },
    (request, reply) =>
      answerSubmission(
        studio,
        { spec: request.body, basedOn: readIfMatch(request.headers["if-match"]) },
        request,
        reply,
      ),
  );
};

export async function answerSubmission(studio: Studio, given: Submission, request: SubmitRequest, reply: FastifyReply) {
  const { dryRun, ...options } = request.query;
  const submission = { ...given, ...options, idempotencyKey: request.headers["idempotency-key"] };
  if (dryRun === "true") return reply.code(200).send(await planSubmission(studio, request.caller, submission));
  return sendSubmitted(reply, await submitShot(studio, request.caller, submission));
}

export function sendSubmitted(reply: FastifyReply, run: z.output<typeof runSchema>): FastifyReply {
  const { id, kind, show, shot, revision, user } = run;
  reply.log.info(
    { runId: id, show, [kind]: shot, revision, user },
    kind === "shot" ? "Shot submitted" : "Catalog submitted",
  );
  return reply
    .code(202)
    .headers({ location: `/v1/runs/${id}`, etag: revisionTag(revision) })
    .send(run);
}

export function revisionTag(revision: number): string {
  return `"${revision}"`;
}

export function readIfMatch(header: string | undefined): number[] | "any" | undefined {
  if (header === "*") return "any";
  return header?.split(",").map((tag) => {
    // A proxy that compresses marks the tag as weak, and a shell strips its quotation marks.
    const revision = /^\s*(?:W\/)?("?)(\d+)(?:-[0-9a-f]+)?\1\s*$/.exec(tag)?.[2];
    if (revision !== undefined) return Number(revision);
    const message = `${quote(tag)} is not an ETag of a shot. Give its ETag or its revision number, such as "3".`;
    throw faultsError(412, [{ field: "if-match", message }]);
  });
}
