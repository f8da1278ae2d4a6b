import { reviewBatch } from "@crowdfarm/production";
import { batchReportSchema } from "@crowdfarm/spec/api";
import { z } from "zod";
import { documented } from "../openapi.ts";
import { batchParams } from "./batches.ts";
import type { Routes } from "./routes.ts";

const common = { tags: ["Batches"], params: batchParams };

const FORMS = [
  [
    "contact-sheet.png",
    "image/png",
    "drawContactSheet",
    "getContactSheet",
    "Each shot before and after, as one picture",
  ],
  [
    "report.html",
    "text/html; charset=utf-8",
    "reportHtml",
    "getReportPage",
    "The report as one page, with its pictures",
  ],
  ["report.csv", "text/csv; charset=utf-8", "reportCsv", "getReportTable", "The report as a table"],
] as const;

/** The page holds users' text. It is escaped, and this would keep it harmless if it were not. */
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; sandbox";

export const reportRoutes: Routes = async (app, { studio }) => {
  app.get(
    "/batches/:id/report",
    {
      schema: {
        ...common,
        operationId: "getReport",
        summary: "What a batch changed in each shot, the most changed picture first",
        response: { 200: batchReportSchema },
      },
      config: { role: "read" },
    },
    ({ caller, params }) => reviewBatch(studio, caller, params.id),
  );

  for (const [file, type, writer, operationId, summary] of FORMS) {
    const response = { 200: { description: summary, content: { [type]: { schema: z.file() } } } };
    app.get(
      `/batches/:id/${file}`,
      {
        schema: { ...common, operationId, summary },
        config: { role: "read", ...documented({ response }, { isTagged: false }) },
      },
      async ({ caller, params }, reply) => {
        const review = await reviewBatch(studio, caller, params.id);
        // It loads an image library, which most API processes never need.
        const body = await (await import("@crowdfarm/review"))[writer](review);
        const headers = {
          "content-security-policy": POLICY,
          "x-content-type-options": "nosniff",
          "cache-control": "private, no-cache",
        };
        return reply.type(type).headers(headers).send(body);
      },
    );
  }
};
