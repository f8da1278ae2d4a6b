import { findBatch, findRun } from "@crowdfarm/production";
import { changedSince, eventsQuerySchema } from "@crowdfarm/spec/api";
import { z } from "zod";
import { Feed } from "../events/feed.ts";
import { documented } from "../openapi.ts";
import type { Routes } from "./routes.ts";

const EVENT_STREAM = "text/event-stream";

export const eventRoutes: Routes = async (app, { studio }) => {
  const feed = new Feed(studio, app.log);
  app.addHook("preClose", async () => feed.close());

  app.get(
    "/events",
    {
      exposeHeadRoute: false,
      schema: {
        tags: ["Runs"],
        operationId: "streamEvents",
        summary: "Server-sent events: each run as it changes",
        description:
          "A `run` event holds a Run. With `?run=`, a `job` event holds a Job, and that run's id as `run`. With `?batch=`, a `batch` event holds a BatchSummary.",
        querystring: eventsQuerySchema,
        headers: z.looseObject({
          "last-event-id": changedSince.describe("Resumes from there, whatever `changedSince` is."),
        }),
      },
      config: {
        role: "read",
        ...documented(
          {
            response: { 200: { description: "The stream", content: { [EVENT_STREAM]: { schema: z.string() } } } },
          },
          { isTagged: false },
        ),
      },
    },
    async ({ caller, query, headers, raw }, reply) => {
      const run = query.run === undefined ? undefined : await findRun(studio, caller, query.run);
      const batch = query.batch === undefined ? undefined : (await findBatch(studio, caller, query.batch)).id;
      const interest = { caller, show: query.show, batch, run: run && { id: run.id, show: run.show } };
      const { body } = await feed.subscribe(interest, headers["last-event-id"] ?? query.changedSince);
      // The client may have left while the database was asked.
      if (raw.socket.destroyed) body.destroy();
      // The last header keeps nginx from holding events back.
      reply.headers({ "content-type": EVENT_STREAM, "cache-control": "no-store", "x-accel-buffering": "no" });
      return reply.send(body);
    },
  );
};
