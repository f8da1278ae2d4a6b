import { getJob, getRun, listAttempts, listGraph, listJobs, listRuns, readLog } from "@crowdfarm/production";
import {
  changesOf,
  graphNodeSchema,
  jobHistorySchema,
  jobSchema,
  jobsQuerySchema,
  logPageSchema,
  logQuerySchema,
  pageOf,
  pageQuerySchema,
  runAttemptSchema,
  runSchema,
  runsQuerySchema,
} from "@crowdfarm/spec/api";
import { z } from "zod";
import type { Routes } from "./routes.ts";

const tags = ["Runs"];
export const runParams = z.object({ id: z.string() });
const jobParams = runParams.extend({ jobId: z.string() });

export const runRoutes: Routes = async (app, { studio }) => {
  app.get(
    "/runs",
    {
      schema: {
        tags,
        operationId: "listRuns",
        summary: "Runs, newest first",
        querystring: runsQuerySchema,
        response: { 200: changesOf(runSchema) },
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
        response: { 200: changesOf(jobSchema) },
      },
      config: { role: "read" },
    },
    ({ caller, params, query }) => listJobs(studio, caller, params.id, query),
  );

  app.get(
    "/runs/:id/graph",
    {
      schema: {
        tags,
        operationId: "listGraph",
        summary: "What each of a run's jobs needs",
        params: runParams,
        querystring: pageQuerySchema,
        response: { 200: pageOf(graphNodeSchema) },
      },
      config: { role: "read" },
    },
    ({ caller, params, query }) => listGraph(studio, caller, params.id, query),
  );

  app.get(
    "/runs/:id/attempts",
    {
      schema: {
        tags,
        operationId: "listAttempts",
        summary: "The attempts at those of a run's jobs that were not cached",
        params: runParams,
        querystring: pageQuerySchema,
        response: { 200: pageOf(runAttemptSchema) },
      },
      config: { role: "read" },
    },
    ({ caller, params, query }) => listAttempts(studio, caller, params.id, query),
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
          200: jobHistorySchema,
        },
      },
      config: { role: "read" },
    },
    ({ caller, params }) => getJob(studio, caller, params),
  );

  app.get(
    "/runs/:id/jobs/:jobId/logs",
    {
      schema: {
        tags,
        operationId: "readLog",
        summary: "A job's log, over all its attempts or one",
        params: jobParams,
        querystring: logQuerySchema,
        response: { 200: logPageSchema },
      },
      config: { role: "read" },
    },
    ({ caller, params, query }) => readLog(studio, caller, params, query),
  );
};
