import { collectGarbage } from "@crowdfarm/production";
import { ageInMs, gcReportSchema, gcRequestSchema } from "@crowdfarm/spec/api";
import { acceptJson } from "../json-body.ts";
import { HttpError } from "../problems.ts";
import type { Routes } from "./routes.ts";

export const gcRoutes: Routes = async (app, { studio }) => {
  acceptJson(app);
  /** Two at once are safe, but a client that gives up and asks again must not pile them up. */
  let isBusy = false;

  app.post(
    "/gc",
    {
      schema: {
        tags: ["Operations"],
        operationId: "collectGarbage",
        summary: "Clear away old runs' jobs, logs and files",
        body: gcRequestSchema,
        response: { 200: gcReportSchema },
      },
      config: { role: "admin", wholeFarm: true },
    },
    async ({ caller, body: { olderThan, dryRun }, log }) => {
      if (isBusy) throw new HttpError(409, "An earlier gc is still at work. The service logs its report when it ends.");
      isBusy = true;
      try {
        const report = await collectGarbage(studio, caller, { olderThanMs: ageInMs(olderThan), dryRun });
        log.info({ ...report, runs: report.runs.length, user: caller.user }, "gc ended");
        return report;
      } finally {
        isBusy = false;
      }
    },
  );
};
