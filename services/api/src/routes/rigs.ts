import { deployment, diffRig, onLatest, publishRig } from "@crowdfarm/production";
import { rigSchema } from "@crowdfarm/spec";
import {
  deployRequestSchema,
  diffQuerySchema,
  diffSchema,
  publishQuerySchema,
  rigVersionSchema,
} from "@crowdfarm/spec/api";
import { acceptDocument, DOCUMENT_TYPES } from "../document-body.ts";
import { documented } from "../openapi.ts";
import { addEntryRoutes, entryParams } from "./entries.ts";
import type { Routes } from "./routes.ts";
import { answerSubmission, keyHeader, makesRun } from "./submissions.ts";

const tags = ["Rigs"];

export const rigRoutes: Routes = async (app, options) => {
  const { studio } = options;
  acceptDocument(app);

  app.post(
    "/rigs",
    {
      schema: {
        tags,
        operationId: "publishRig",
        summary: "Publish a version of a rig. It can never be changed.",
        querystring: publishQuerySchema,
        response: { 201: rigVersionSchema },
      },
      config: { role: "submit", ...documented({ consumes: DOCUMENT_TYPES, body: rigSchema }) },
    },
    async ({ caller, body, query }, reply) => reply.code(201).send(await publishRig(studio, caller, body, query.bless)),
  );

  addEntryRoutes(app, options, {
    kind: "rig",
    path: "/rigs",
    tag: tags[0],
    noun: "Rig",
    versionSchema: rigVersionSchema,
  });

  app.get(
    "/rigs/:name/diff",
    {
      schema: {
        tags,
        operationId: "diffRig",
        summary: "What differs between two versions",
        params: entryParams,
        querystring: diffQuerySchema,
        response: { 200: diffSchema },
      },
      config: { role: "read" },
    },
    ({ caller, params, query: { show, from, to } }) =>
      diffRig(studio, caller, { kind: "rig", ...params, show }, from, to),
  );

  app.post(
    "/rigs/:name/deploy",
    {
      schema: {
        tags,
        operationId: "deployRig",
        summary: "Put the rig on a shot, and submit it",
        params: entryParams,
        headers: keyHeader,
        body: deployRequestSchema,
        ...makesRun,
      },
      config: { role: "submit" },
    },
    (request, reply) =>
      onLatest(async () =>
        answerSubmission(
          studio,
          await deployment(studio, request.caller, request.params.name, request.body),
          request,
          reply,
        ),
      ),
  );
};
