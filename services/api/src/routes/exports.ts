import { once } from "node:events";
import { exportOpenCue, exportOpenJob, exportParticles } from "@crowdfarm/production";
import { handOffQuerySchema, openCueQuerySchema, particlesQuerySchema } from "@crowdfarm/spec/api";
import { z } from "zod";
import { documented } from "../openapi.ts";
import type { Routes } from "./routes.ts";
import { runParams } from "./runs.ts";

const common = { tags: ["Results"], params: runParams };

function answering(type: string, description: string, schema: z.ZodType = z.string()) {
  const response = { 200: { description, content: { [type]: { schema } } } };
  return { role: "read" as const, ...documented({ response }, { isTagged: type === "application/json" }) };
}

function headersFor(type: string, file: string) {
  return {
    "content-type": `${type}; charset=utf-8`,
    "content-disposition": `attachment; filename="${file}"`,
    "x-content-type-options": "nosniff",
  };
}

export const exportRoutes: Routes = async (app, { studio }) => {
  app.get(
    "/runs/:id/exports/openjd",
    {
      schema: {
        ...common,
        operationId: "exportOpenJob",
        summary: "A job that renders a run's scene, as Open Job Description",
        querystring: handOffQuerySchema,
      },
      config: answering("application/json", "A job template", z.record(z.string(), z.unknown())),
    },
    async ({ caller, params, query }, reply) => {
      const template = await exportOpenJob(studio, caller, params.id, query);
      return reply
        .headers(headersFor("application/json", "template.json"))
        .send(`${JSON.stringify(template, null, 2)}\n`);
    },
  );

  app.get(
    "/runs/:id/exports/opencue",
    {
      schema: {
        ...common,
        operationId: "exportOpenCue",
        summary: "A job that renders a run's scene, for OpenCue",
        querystring: openCueQuerySchema,
      },
      config: answering("application/xml", "A job spec"),
    },
    async ({ caller, params, query }, reply) => {
      const xml = await exportOpenCue(studio, caller, params.id, query);
      return reply.headers(headersFor("application/xml", "job.xml")).send(xml);
    },
  );

  app.get(
    "/runs/:id/exports/particles",
    {
      schema: {
        ...common,
        operationId: "exportParticles",
        summary: "A layer's particles, as the particles solver reads them",
        querystring: particlesQuerySchema,
      },
      config: answering("text/csv", "A row for each agent and simulated frame"),
    },
    async ({ caller, params, query }, reply) => {
      const rows = await exportParticles(studio, caller, params.id, query.layer);
      // A failure before the first rows can still be answered as a problem.
      await once(rows, "readable");
      return reply.headers(headersFor("text/csv", "particles.csv")).send(rows);
    },
  );
};
