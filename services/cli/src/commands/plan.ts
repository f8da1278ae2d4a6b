import type { Plan } from "@crowdfarm/spec/api";
import { withConnection } from "../connection.ts";
import { readShotFile } from "../rig-file.ts";
import { planSpec } from "../spec-file.ts";
import { planLines } from "../terminal/plans.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { warningLines } from "../terminal/reports.ts";

export async function plan(file: string, { json, force }: { json?: boolean; force?: string[] }): Promise<void> {
  const specFile = await readShotFile(file);
  const planned = await withConnection((connection) => planSpec(connection, specFile, { force }));
  printPlan(planned, json);
}

export function printPlan(planned: Plan, json = false): void {
  note(...warningLines(planned.warnings));
  if (json) printJson(planned);
  else print(...planLines(planned));
}
