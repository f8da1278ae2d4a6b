import type { Studio } from "@crowdfarm/production";
import Fastify, { type FastifyBaseLogger, type FastifyInstance, LogController } from "fastify";
import { serializerCompiler } from "fastify-type-provider-zod";
import { type Access, guardRoutes } from "./access.ts";
import { serveDashboard } from "./dashboard.ts";
import { tagAnswer } from "./etags.ts";
import { measureRequests } from "./metrics.ts";
import { describeApi } from "./openapi.ts";
import { explainOutage, sendProblem } from "./problems.ts";
import { assetRoutes } from "./routes/assets.ts";
import { auditRoutes } from "./routes/audit.ts";
import { batchRoutes } from "./routes/batches.ts";
import { catalogRoutes } from "./routes/catalogs.ts";
import { controlRoutes } from "./routes/controls.ts";
import { editRoutes } from "./routes/edits.ts";
import { eventRoutes } from "./routes/events.ts";
import { exportRoutes } from "./routes/exports.ts";
import { gcRoutes } from "./routes/gc.ts";
import { libraryRoutes } from "./routes/library.ts";
import { operationRoutes } from "./routes/operations.ts";
import { recipeRoutes } from "./routes/recipes.ts";
import { reportRoutes } from "./routes/reports.ts";
import { resultRoutes } from "./routes/results.ts";
import { reviewRoutes } from "./routes/review.ts";
import { rigRoutes } from "./routes/rigs.ts";
import { runRoutes } from "./routes/runs.ts";
import { shotRoutes } from "./routes/shots.ts";
import { showRoutes } from "./routes/shows.ts";
import { submissionRoutes } from "./routes/submissions.ts";
import { tokenRoutes } from "./routes/tokens.ts";
import { workerRoutes } from "./routes/workers.ts";
import { refuseCompressed, refuseNul, refuseStrayQuery, refuseUnrouted, validatorCompiler } from "./validation.ts";

export interface AppOptions {
  studio: Studio;
  access: Access;
  log: FastifyBaseLogger;
  /** Of crowdfarm, for the OpenAPI document. */
  version: string;
  /** For each token. */
  requestsPerMinute?: number;
}

const VERSIONED_ROUTES = [
  assetRoutes,
  submissionRoutes,
  showRoutes,
  shotRoutes,
  runRoutes,
  eventRoutes,
  resultRoutes,
  reviewRoutes,
  editRoutes,
  exportRoutes,
  controlRoutes,
  rigRoutes,
  libraryRoutes,
  recipeRoutes,
  catalogRoutes,
  batchRoutes,
  reportRoutes,
  workerRoutes,
  tokenRoutes,
  auditRoutes,
  gcRoutes,
];

/** The whole API, listening nowhere. */
export async function buildApp({
  studio,
  access,
  log,
  version,
  requestsPerMinute,
}: AppOptions): Promise<FastifyInstance> {
  const app = Fastify({
    loggerInstance: log,
    // Clients poll, so a line for every request would bury the rest. Routes log what changes, and errors are logged.
    logController: new LogController({ disableRequestLogging: true }),
    frameworkErrors: sendProblem,
    // The schemas judge a name's length, and say what is wrong. Percent-encoding makes one up to 12 times as long.
    routerOptions: { maxParamLength: 8192 },
    // Every request is safe to repeat, so closing need not wait for a slow download.
    forceCloseConnections: true,
    return503OnClosing: false,
  });
  app.setValidatorCompiler(validatorCompiler);
  app.setSerializerCompiler(serializerCompiler);
  app.setErrorHandler(async (error, request, reply) => {
    sendProblem(await explainOutage(error, studio), request, reply);
    return reply;
  });
  app.setNotFoundHandler(refuseUnrouted);
  // Each route that takes a body adds the parser for it.
  app.removeAllContentTypeParsers();
  const requests = measureRequests(app);
  await guardRoutes(app, studio, access, requestsPerMinute);
  app.addHook("onRoute", refuseStrayQuery);
  app.addHook("onRequest", refuseNul);
  app.addHook("onRequest", refuseCompressed);
  app.addHook("onSend", tagAnswer);

  await describeApi(app, access, version);
  await app.register(operationRoutes, { studio, requests });
  await app.register(serveDashboard);
  for (const routes of VERSIONED_ROUTES) {
    await app.register(routes, { prefix: "/v1", studio, access });
  }
  return app;
}
