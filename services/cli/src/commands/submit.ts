import type { SubmitOptions } from "@crowdfarm/client";
import type { Run } from "@crowdfarm/spec/api";
import { type Connection, withConnection } from "../connection.ts";
import { readShotFile } from "../rig-file.ts";
import { homeFolder } from "../settings.ts";
import { submitSpec } from "../spec-file.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { shotTitle, warningLines } from "../terminal/reports.ts";

export async function submit(file: string, { json, ...options }: SubmitOptions & { json?: boolean }): Promise<void> {
  const specFile = await readShotFile(file);
  await withConnection(async (connection) =>
    announce(connection, await submitSpec(connection, specFile, options), json),
  );
}

/** Prints a new run's id. */
export async function announce(connection: Connection, run: Run, json = false): Promise<void> {
  note(`${shotTitle(run)}: ${run.state}`, ...warningLines(run.warnings));
  if (json) printJson(run);
  else print(run.id);
  await noteIfUnserved(connection, run);
}

export async function noteIfUnserved(connection: Connection, run: Run): Promise<void> {
  if (!["queued", "running"].includes(run.state) || (await connection.isServed())) return;
  note(
    `No service is running, so the run waits in ${homeFolder()}.`,
    `"crowdfarm wait ${run.id}" or "crowdfarm serve" carries it on.`,
  );
}
