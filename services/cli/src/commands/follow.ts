import type { Plan, Run } from "@crowdfarm/spec/api";
import type { WaitFlags } from "../batches/make-batch.ts";
import type { Connection } from "../connection.ts";
import { note } from "../terminal/print.ts";
import { shotTitle, warningLines } from "../terminal/reports.ts";
import { printPlan } from "./plan.ts";
import { seeThrough } from "./run.ts";
import { announce } from "./submit.ts";

/** Prints a dry run's plan, or a new run's id; or with `out`, waits for the run and writes its files. */
export async function followSubmission(connection: Connection, made: Plan | Run, flags: WaitFlags): Promise<void> {
  if (!("id" in made)) return printPlan(made, flags.json);
  if (flags.out === undefined) return announce(connection, made, flags.json);
  note(`${shotTitle(made)}: run ${made.id}`, ...warningLines(made.warnings));
  await seeThrough(connection, made.id, flags);
}
