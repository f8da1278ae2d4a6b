import { approveRun, changeRunState, rerun, setPriority } from "@crowdfarm/production";
import { priorityRequestSchema, rerunRequestSchema, runSchema } from "@crowdfarm/spec/api";
import { acceptJson } from "../json-body.ts";
import type { Routes } from "./routes.ts";
import { runParams } from "./runs.ts";
import { keyHeader, sendSubmitted } from "./submissions.ts";

const config = { role: "submit" } as const;
const common = { tags: ["Controls"], params: runParams, response: { 200: runSchema } };

const STATE_CONTROLS = [
  ["cancel", "Cancel a run, and stop those of its jobs that no other run needs"],
  ["retry", "Take up a failed or cancelled run, keeping its finished jobs"],
  ["pause", "Pause a run, and hand back its running jobs"],
  ["resume", "Resume a paused run"],
] as const;

export const controlRoutes: Routes = async (app, { studio }) => {
  acceptJson(app);
  app.addHook("onResponse", async ({ log, caller, params, routeOptions }, { statusCode }) => {
    if (statusCode < 300) log.info({ route: routeOptions.url, params, user: caller.user }, "Control used");
  });

  for (const [action, summary] of STATE_CONTROLS) {
    app.post(
      `/runs/:id/${action}`,
      { schema: { ...common, operationId: `${action}Run`, summary }, config },
      ({ caller, params }) => changeRunState(studio, caller, params.id, action),
    );
  }

  app.post(
    "/runs/:id/approve",
    {
      schema: { ...common, operationId: "approveRun", summary: "Make a succeeded run its shot's approved one" },
      config,
    },
    ({ caller, params }) => approveRun(studio, caller, params.id),
  );

  app.post(
    "/runs/:id/priority",
    {
      schema: {
        ...common,
        operationId: "setPriority",
        summary: "Change a run's priority",
        body: priorityRequestSchema,
      },
      config,
    },
    ({ caller, params, body }) => setPriority(studio, caller, params.id, body.priority),
  );

  app.post(
    "/runs/:id/rerun",
    {
      schema: {
        ...common,
        operationId: "rerun",
        summary: "Submit a run's spec as a new revision, with some stages forced to run again",
        headers: keyHeader,
        body: rerunRequestSchema,
        response: { 202: runSchema },
      },
      config,
    },
    async ({ caller, params, body, headers }, reply) => {
      const asked = { force: body.stages, idempotencyKey: headers["idempotency-key"] };
      return sendSubmitted(reply, await rerun(studio, caller, params.id, asked));
    },
  );
};
