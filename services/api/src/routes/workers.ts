import { drain, listWorkers, undrain } from "@crowdfarm/production";
import { drainRequestSchema, pageOf, pageQuerySchema, workerSchema } from "@crowdfarm/spec/api";
import { z } from "zod";
import { acceptJson } from "../json-body.ts";
import type { Routes } from "./routes.ts";

const tags = ["Workers"];
const config = { role: "admin", wholeFarm: true } as const;
const common = { tags, params: z.object({ name: z.string() }), response: { 200: workerSchema } };

export const workerRoutes: Routes = async (app, { studio }) => {
  acceptJson(app);

  app.get(
    "/workers",
    {
      schema: {
        tags,
        operationId: "listWorkers",
        summary: "Workers by name, with the jobs that they are running",
        querystring: pageQuerySchema,
        response: { 200: pageOf(workerSchema) },
      },
      config: { role: "read" },
    },
    ({ caller, query }) => listWorkers(studio, caller, query),
  );

  app.post(
    "/workers/:name/drain",
    {
      schema: {
        ...common,
        operationId: "drainWorker",
        summary: "Let a worker finish its jobs, and give it no more",
        body: drainRequestSchema,
      },
      config,
    },
    ({ caller, params, body }) => drain(studio, caller, params.name, body.reason),
  );

  app.post(
    "/workers/:name/undrain",
    { schema: { ...common, operationId: "undrainWorker", summary: "Take back a drained or set-aside worker" }, config },
    ({ caller, params }) => undrain(studio, caller, params.name),
  );
};
