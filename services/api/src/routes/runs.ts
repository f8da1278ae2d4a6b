import { quote } from "@crowdfarm/common";
import { type Caller, getRun, listRuns, NotFoundError } from "@crowdfarm/production";
import {
  attemptSchema,
  jobSchema,
  jobsQuerySchema,
  logLineSchema,
  pageOf,
  pageQuerySchema,
  runSchema,
  runsQuerySchema,
} from "@crowdfarm/spec/api";
import { z } from "zod";
import type { Routes } from "./routes.ts";

const tags = ["Runs"];
export const runParams = z.object({ id: z.string() });
const jobParams = runParams.extend({ jobId: z.string() });

export const runRoutes: Routes = async (app, { studio }) => {
  const { farm } = studio;

  /** A job is reached only through a run that has it. */
  async function getJob(caller: Caller, { id, jobId }: z.infer<typeof jobParams>) {
    await getRun(studio, caller, id);
    const job = await farm.getJob(id, { id: jobId });
    if (!job) throw new NotFoundError(`Run ${id} has no job with the id ${quote(jobId)}.`);
    return job;
  }

  app.get(
    "/runs",
    {
      schema: {
        tags,
        operationId: "listRuns",
        summary: "Runs, newest first",
        querystring: runsQuerySchema,
        response: { 200: pageOf(runSchema) },
      },
      config: { role: "read" },
    },
    ({ caller, query }) => listRuns(studio, caller, query),
  );

  app.get(
    "/runs/:id",
    {
      schema: { tags, operationId: "getRun", summary: "A run", params: runParams, response: { 200: runSchema } },
      config: { role: "read" },
    },
    ({ caller, params }) => getRun(studio, caller, params.id),
  );

  app.get(
    "/runs/:id/jobs",
    {
      schema: {
        tags,
        operationId: "listJobs",
        summary: "A run's jobs, each after those that it needs",
        params: runParams,
        querystring: jobsQuerySchema,
        response: { 200: pageOf(jobSchema.omit({ updatedAt: true })) },
      },
      config: { role: "read" },
    },
    async ({ caller, params, query: { state, cursor, limit } }) => {
      await getRun(studio, caller, params.id);
      return farm.listJobs(params.id, { state, after: cursor, limit });
    },
  );

  app.get(
    "/runs/:id/jobs/:jobId",
    {
      schema: {
        tags,
        operationId: "getJob",
        summary: "A job, with the history of its attempts",
        params: jobParams,
        response: {
          200: jobSchema.omit({ updatedAt: true }).extend({ history: z.array(attemptSchema.omit({ fault: true })) }),
        },
      },
      config: { role: "read" },
    },
    async ({ caller, params }) => ({
      ...(await getJob(caller, params)),
      history: await farm.listAttempts(params.jobId),
    }),
  );

  app.get(
    "/runs/:id/jobs/:jobId/logs",
    {
      schema: {
        tags,
        operationId: "readLog",
        summary: "A job's log, over all its attempts or one",
        params: jobParams,
        querystring: pageQuerySchema.extend({ attempt: z.coerce.number().pipe(z.int32().min(1)).optional() }),
        response: { 200: pageOf(logLineSchema) },
      },
      config: { role: "read" },
    },
    async ({ caller, params, query: { attempt, cursor, limit } }) => {
      const job = await getJob(caller, params);
      return farm.readLog(job.id, { attempt, after: cursor, limit });
    },
  );
};
