import { listAudit } from "@crowdfarm/production";
import { auditEntrySchema, auditQuerySchema, pageOf } from "@crowdfarm/spec/api";
import type { Routes } from "./routes.ts";

export const auditRoutes: Routes = async (app, { studio }) => {
  app.get(
    "/audit",
    {
      schema: {
        tags: ["Access"],
        operationId: "listAudit",
        summary: "Who used which control, newest first",
        querystring: auditQuerySchema,
        response: { 200: pageOf(auditEntrySchema) },
      },
      config: { role: "read" },
    },
    ({ caller, query }) => listAudit(studio, caller, query),
  );
};
