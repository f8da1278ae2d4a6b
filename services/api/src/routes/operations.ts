import { sha256 } from "@crowdfarm/common";
import { JOB_STATES, RUN_STATES } from "@crowdfarm/farm";
import { z } from "zod";
import { HttpError } from "../problems.ts";
import type { Routes } from "./routes.ts";

const tags = ["Operations"];
const fine = { 200: z.object({ status: z.literal("ok") }) };

export const operationRoutes: Routes = async (app, { studio: { db, store } }) => {
  app.get(
    "/healthz",
    { schema: { tags, operationId: "health", summary: "The process is alive", security: [], response: fine } },
    () => ({ status: "ok" as const }),
  );

  // The queue is left out: while it is away, submissions are still taken, and are queued once it is back.
  const needs = { database: () => db.$queryRaw`SELECT 1`, "blob store": () => store.has(sha256("")) };

  app.get(
    "/readyz",
    {
      schema: {
        tags,
        operationId: "readiness",
        summary: "The database and the blob store answer",
        security: [],
        response: fine,
      },
    },
    async ({ log }) => {
      const checks = Object.entries(needs).map(async ([name, check]) => {
        try {
          await check();
        } catch (error) {
          log.warn({ err: error }, `The ${name} does not answer`);
          throw new HttpError(503, `The ${name} does not answer.`);
        }
      });
      await Promise.all(checks);
      return { status: "ok" as const };
    },
  );

  app.get(
    "/metrics",
    {
      schema: { tags, operationId: "metrics", summary: "Runs and jobs by state, for Prometheus" },
      config: { role: "read", wholeFarm: true },
    },
    async (_request, reply) => {
      const runs = await db.run.groupBy({ by: ["state"], _count: true });
      const jobs = await db.job.groupBy({ by: ["state"], _count: true });
      reply.type("text/plain; version=0.0.4; charset=utf-8");
      return gauge("runs", RUN_STATES, runs) + gauge("jobs", JOB_STATES, jobs);
    },
  );
};

function gauge(things: string, states: readonly string[], counts: { state: string; _count: number }[]): string {
  const name = `crowdfarm_${things}`;
  const samples = states.map(
    (state) => `${name}{state="${state}"} ${counts.find((count) => count.state === state)?._count ?? 0}\n`,
  );
  return `# HELP ${name} The number of ${things} in each state.\n# TYPE ${name} gauge\n${samples.join("")}`;
}
