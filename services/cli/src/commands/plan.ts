import { withConnection } from "../connection.ts";
import { planSpec, readSpecFile } from "../spec-file.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { shotTitle, warningLines } from "../terminal/reports.ts";
import { counted, table } from "../terminal/words.ts";

export async function plan(file: string, { json, force }: { json?: boolean; force?: string[] }): Promise<void> {
  const specFile = await readSpecFile(file);
  const planned = await withConnection((connection) => planSpec(connection, specFile, { force }));
  note(...warningLines(planned.warnings));
  if (json) return printJson(planned);
  const cached = planned.jobs.filter((job) => job.cached).length;
  print(
    ...table(planned.jobs.map((job) => [job.cached ? "cached" : "run", job.name])),
    `${shotTitle(planned)}: ${counted(planned.jobs.length - cached, "job")} would run, ${cached} cached`,
  );
}
