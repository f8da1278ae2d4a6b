import { byteSize, counted } from "@crowdfarm/common";
import { withConnection } from "../connection.ts";
import { print, printJson } from "../terminal/print.ts";
import { table } from "../terminal/words.ts";

export async function gc({ olderThan, dryRun, json }: { olderThan?: string; dryRun?: boolean; json?: boolean }) {
  const report = await withConnection((connection) => connection.call((client) => client.gc({ olderThan, dryRun })));
  if (json) return printJson(report);
  const { runs, jobs, workers, blobs, partialFiles, sparedBlobs } = report;
  if (runs.length > 0) {
    const rows = runs.map(({ id, show, shot, revision }) => [id, show, shot, revision]);
    for (const line of table([["RUN", "SHOW", "SHOT", "REVISION"], ...rows])) print(line);
  }
  const things = [
    counted(runs.length, "run"),
    counted(jobs, "job"),
    counted(blobs.count, "blob"),
    ...(partialFiles.count > 0 ? [counted(partialFiles.count, "partial file")] : []),
    ...(workers > 0 ? [counted(workers, "absent worker")] : []),
  ];
  print(`${dryRun ? "Would clear" : "Cleared"} ${things.join(", ")}: ${byteSize(blobs.bytes + partialFiles.bytes)}.`);
  if (sparedBlobs.count === 0) return;
  const spared = `${counted(sparedBlobs.count, "unused blob")} (${byteSize(sparedBlobs.bytes)})`;
  print(`Kept for a later gc: ${spared}, written so lately that running work may need them.`);
}
