import { getShow, listShows } from "@crowdfarm/production";
import { nameSchema } from "@crowdfarm/spec";
import { pageOf, pageQuerySchema, showSchema } from "@crowdfarm/spec/api";
import { z } from "zod";
import type { Routes } from "./routes.ts";

const tags = ["Shows"];
export const showParams = z.object({ show: nameSchema });

export const showRoutes: Routes = async (app, { studio }) => {
  app.get(
    "/shows",
    {
      schema: {
        tags,
        operationId: "listShows",
        summary: "Each show's summary, by name",
        querystring: pageQuerySchema,
        response: { 200: pageOf(showSchema) },
      },
      config: { role: "read" },
    },
    ({ caller, query }) => listShows(studio, caller, query),
  );

  app.get(
    "/shows/:show",
    {
      schema: {
        tags,
        operationId: "getShow",
        summary: "A show's summary",
        params: showParams,
        response: { 200: showSchema },
      },
      config: { role: "read" },
    },
    ({ caller, params }) => getShow(studio, caller, params.show),
  );
};
