import { getCatalogRevision, listCatalogs, planCatalogSubmission, submitCatalog } from "@crowdfarm/production";
import { catalogSchema, nameSchema } from "@crowdfarm/spec";
import { catalogRevisionSchema, catalogStatusSchema, catalogsQuerySchema, pageOf } from "@crowdfarm/spec/api";
import { z } from "zod";
import { acceptDocument, DOCUMENT_TYPES } from "../document-body.ts";
import { documented } from "../openapi.ts";
import type { Routes } from "./routes.ts";
import { keyHeader, makesRun, sendSubmitted } from "./submissions.ts";

const tags = ["Catalogs"];

export const catalogRoutes: Routes = async (app, { studio }) => {
  acceptDocument(app);

  app.post(
    "/catalogs",
    {
      schema: {
        tags,
        operationId: "submitCatalog",
        summary: "Build characters times clips, as the next revision of a catalog",
        headers: keyHeader,
        ...makesRun,
      },
      config: { role: "submit", ...documented({ consumes: DOCUMENT_TYPES, body: catalogSchema }) },
    },
    async ({ caller, body, headers, query: { dryRun, ...options } }, reply) => {
      const submission = { ...options, spec: body, idempotencyKey: headers["idempotency-key"] };
      if (dryRun === "true") return reply.code(200).send(await planCatalogSubmission(studio, caller, submission));
      return sendSubmitted(reply, await submitCatalog(studio, caller, submission));
    },
  );

  app.get(
    "/catalogs",
    {
      schema: {
        tags,
        operationId: "listCatalogs",
        summary: "Catalogs, by show and name",
        querystring: catalogsQuerySchema,
        response: { 200: pageOf(catalogStatusSchema) },
      },
      config: { role: "read" },
    },
    ({ caller, query }) => listCatalogs(studio, caller, query),
  );

  app.get(
    "/shows/:show/catalogs/:catalog/revisions/:n",
    {
      schema: {
        tags,
        operationId: "getCatalogRevision",
        summary: "The spec and run of a catalog's revision",
        params: z.object({ show: nameSchema, catalog: nameSchema, n: z.coerce.number().pipe(z.int32().min(1)) }),
        response: { 200: catalogRevisionSchema },
      },
      config: { role: "read" },
    },
    ({ caller, params }) => getCatalogRevision(studio, caller, params),
  );
};
