import { getRevision, getShot, listRevisions, listShots } from "@crowdfarm/production";
import { nameSchema } from "@crowdfarm/spec";
import { pageOf, pageQuerySchema, revisionSchema, shotStatusSchema, shotsQuerySchema } from "@crowdfarm/spec/api";
import { z } from "zod";
import type { Routes } from "./routes.ts";
import { showParams } from "./shows.ts";
import { revisionTag } from "./submissions.ts";

const tags = ["Shots"];
export const shotParams = showParams.extend({ shot: nameSchema });

export const shotRoutes: Routes = async (app, { studio }) => {
  app.get(
    "/shows/:show/shots",
    {
      schema: {
        tags,
        operationId: "listShots",
        summary: "A show's shots, by name",
        params: showParams,
        querystring: shotsQuerySchema,
        response: { 200: pageOf(shotStatusSchema) },
      },
      config: { role: "read" },
    },
    ({ caller, params, query }) => listShots(studio, caller, { ...query, show: params.show }),
  );

  app.get(
    "/shows/:show/shots/:shot",
    {
      schema: {
        tags,
        operationId: "getShot",
        summary: "A shot and its latest runs",
        params: shotParams,
        response: { 200: shotStatusSchema },
      },
      config: { role: "read" },
    },
    async ({ caller, params }, reply) => {
      const shot = await getShot(studio, caller, params);
      return reply.header("etag", revisionTag(shot.revision)).send(shot);
    },
  );

  app.get(
    "/shows/:show/shots/:shot/revisions",
    {
      schema: {
        tags,
        operationId: "listRevisions",
        summary: "A shot's revisions, newest first",
        params: shotParams,
        querystring: pageQuerySchema,
        response: { 200: pageOf(revisionSchema) },
      },
      config: { role: "read" },
    },
    ({ caller, params, query }) => listRevisions(studio, caller, params, query),
  );

  app.get(
    "/shows/:show/shots/:shot/revisions/:n",
    {
      schema: {
        tags,
        operationId: "getRevision",
        summary: "A revision's spec and run",
        params: shotParams.extend({ n: z.coerce.number().int().min(1) }),
        response: { 200: revisionSchema },
      },
      config: { role: "read" },
    },
    ({ caller, params }) => getRevision(studio, caller, params, params.n),
  );
};
