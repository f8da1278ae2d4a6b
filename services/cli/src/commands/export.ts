import path from "node:path";
import { pipeline } from "node:stream/promises";
import type { ExportRequest } from "@crowdfarm/spec/api";
import { withConnection } from "../connection.ts";

export async function printExport(runId: string, request: ExportRequest): Promise<void> {
  // A whole path may be another system's, so only a relative one is resolved here.
  const isRelative = "folder" in request && !path.win32.isAbsolute(request.folder);
  const resolved = isRelative ? { ...request, folder: path.resolve(request.folder) } : request;
  // Only once, since a second try would print the first rows again.
  await withConnection((connection) =>
    connection.callOnce((client) => pipeline(client.export(runId, resolved), process.stdout, { end: false })),
  ).catch((error) => {
    if (error.code !== "EPIPE") throw error;
  });
}
