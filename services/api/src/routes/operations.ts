import type { Studio } from "@crowdfarm/production";
import type { FastifyPluginAsyncZod } from "fastify-type-provider-zod";
import { Registry } from "prom-client";
import { z } from "zod";
import { healthChecker } from "../health.ts";
import { measureFarm } from "../metrics.ts";
import { documented } from "../openapi.ts";
import { HttpError } from "../problems.ts";

const tags = ["Operations"];
const ok = z.object({ status: z.literal("ok") });

export const operationRoutes: FastifyPluginAsyncZod<{ studio: Studio; requests: Registry }> = async (
  app,
  { studio, requests },
) => {
  const checkHealth = healthChecker(studio, app.log);

  app.get(
    "/healthz",
    { schema: { tags, operationId: "health", summary: "The process is alive", security: [], response: { 200: ok } } },
    () => ({ status: "ok" as const }),
  );

  app.get(
    "/readyz",
    {
      schema: {
        tags,
        operationId: "readiness",
        summary: "The database and the blob store answer",
        security: [],
        response: { 200: ok.extend({ queue: z.enum(["up", "down"]).describe("Work goes on without it.") }) },
      },
    },
    async () => {
      const { database, storage, queue } = await checkHealth();
      if (!database) throw new HttpError(503, "The database does not answer.");
      if (!storage) throw new HttpError(503, "The blob store does not answer.");
      return { status: "ok", queue: queue ? "up" : "down" } as const;
    },
  );

  app.get(
    "/metrics",
    {
      schema: { tags, operationId: "metrics", summary: "The farm's state and this process's requests, for Prometheus" },
      config: {
        role: "read",
        wholeFarm: true,
        ...documented({
          response: { 200: { description: "The metrics", content: { "text/plain": { schema: z.string() } } } },
        }),
      },
    },
    async (_request, reply) => {
      const registry = Registry.merge([await measureFarm(studio, await checkHealth()), requests]);
      return reply.type(registry.contentType).send(await registry.metrics());
    },
  );
};
