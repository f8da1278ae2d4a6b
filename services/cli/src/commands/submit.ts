import { withConnection } from "../connection.ts";
import { homeFolder } from "../settings.ts";
import { readSpecFile, submitSpec } from "../spec-file.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { shotTitle, warningLines } from "../terminal/reports.ts";

export async function submit(file: string, { json }: { json?: boolean }): Promise<void> {
  const specFile = await readSpecFile(file);
  await withConnection(async (connection) => {
    const run = await submitSpec(connection, specFile);
    note(`${shotTitle(run)}: ${run.state}`, ...warningLines(run.warnings));
    if (json) printJson(run);
    else print(run.id);
    if (run.state !== "succeeded" && !(await connection.isServed())) {
      note(
        `No service is running, so the run waits in ${homeFolder()}.`,
        `"crowdfarm wait ${run.id}" or "crowdfarm serve" carries it on.`,
      );
    }
  });
}
