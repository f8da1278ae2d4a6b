import { decodeText, LIMITS, quote, theLimit } from "@crowdfarm/common";
import { planSubmission, submitShot } from "@crowdfarm/production";
import { parseSpecText, SpecError, shotSchema } from "@crowdfarm/spec";
import { planSchema, runSchema, submitQuerySchema } from "@crowdfarm/spec/api";
import { errorCodes, type FastifyReply } from "fastify";
import { z } from "zod";
import { documented } from "../openapi.ts";
import { faultsError, HttpError } from "../problems.ts";
import type { Routes } from "./routes.ts";

export const idempotencyKey = z
  .string()
  .min(1)
  .max(255)
  .optional()
  .describe("Repeating a request with the same key, within a show, gives the same run.");

const headers = z.looseObject({
  "idempotency-key": idempotencyKey,
  "if-match": z
    .string()
    .optional()
    .describe('The shot\'s ETag, or its revision as `"3"`; `"0"` for a shot that must be new.'),
});

export const submissionRoutes: Routes = async (app, { studio }) => {
  // JSON is YAML, so whatever a client calls its body, one parser reads it.
  app.addContentTypeParser("*", { parseAs: "buffer", bodyLimit: LIMITS.specBytes }, (_request, body, done) =>
    done(null, body),
  );
  app.setErrorHandler((error) => {
    if (!(error instanceof errorCodes.FST_ERR_CTP_BODY_TOO_LARGE)) throw error;
    throw new HttpError(413, `The spec is over ${theLimit("specBytes")}. Upload bulk data as an asset.`);
  });

  app.post(
    "/shots",
    {
      schema: {
        tags: ["Shots"],
        operationId: "submitShot",
        summary: "Submit a spec, as the next revision of its shot",
        querystring: submitQuerySchema,
        headers,
        response: { 200: planSchema, 202: runSchema },
      },
      config: {
        role: "submit",
        ...documented({ consumes: ["application/json", "application/yaml"], body: shotSchema }),
      },
    },
    async (request, reply) => {
      const submission = {
        priority: request.query.priority,
        force: request.query.force,
        spec: readSpec(request.body),
        idempotencyKey: request.headers["idempotency-key"],
        basedOn: readIfMatch(request.headers["if-match"]),
      };
      if (request.query.dryRun === "true")
        return reply.code(200).send(await planSubmission(studio, request.caller, submission));
      return sendSubmitted(reply, await submitShot(studio, request.caller, submission));
    },
  );
};

export function sendSubmitted(reply: FastifyReply, run: z.output<typeof runSchema>): FastifyReply {
  const { id, show, shot, revision, user } = run;
  reply.log.info({ runId: id, show, shot, revision, user }, "Shot submitted");
  return reply
    .code(202)
    .headers({ location: `/v1/runs/${id}`, etag: revisionTag(revision) })
    .send(run);
}

export function revisionTag(revision: number): string {
  return `"${revision}"`;
}

function readSpec(body: unknown): unknown {
  try {
    return parseSpecText(body instanceof Uint8Array ? decodeText(body) : "");
  } catch (error) {
    throw error instanceof SpecError ? faultsError(400, error.faults) : error;
  }
}

function readIfMatch(header: string | undefined): number[] | "any" | undefined {
  if (header === "*") return "any";
  return header?.split(",").map((tag) => {
    // A proxy that compresses marks the tag as weak, and a shell strips its quotation marks.
    const revision = /^\s*(?:W\/)?("?)(\d+)(?:-[0-9a-f]+)?\1\s*$/.exec(tag)?.[2];
    if (revision !== undefined) return Number(revision);
    const message = `${quote(tag)} is not an ETag of a shot. Give its ETag or its revision number, such as "3".`;
    throw faultsError(412, [{ field: "if-match", message }]);
  });
}
