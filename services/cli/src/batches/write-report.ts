import path from "node:path";
import { InputError, sha256 } from "@crowdfarm/common";
import type { Connection } from "../connection.ts";
import { checkFolder, MANIFEST } from "../output/folder.ts";
import { writeOutput } from "../output/write-output.ts";
import { table } from "../terminal/words.ts";

const FILES = [
  ["contact-sheet.png", "Contact sheet"],
  ["report.html", "Report"],
  ["report.csv", "Table"],
] as const;

export async function checkReportFolder(folder: string | undefined): Promise<void> {
  if (folder === undefined) return;
  const { remove } = await checkFolder(folder, [MANIFEST, ...FILES.map(([file]) => file)]);
  if (remove.length > 0)
    throw new InputError(`${folder} holds a run's files, which a report would replace. Choose another --out.`);
}

/** Writes the files with a manifest, as a run's are, which is how the next report knows them. Gives lines that name them. */
export async function writeReport(connection: Connection, batch: string, folder: string): Promise<string[]> {
  const contents = new Map<string, Uint8Array>();
  for (const [file] of FILES) contents.set(file, await connection.call((client) => client.batchFile(batch, file)));
  const files = [...contents].map(([file, bytes]) => ({ path: file, sha256: sha256(bytes), bytes: bytes.length }));
  const manifest = Buffer.from(`${JSON.stringify({ manifestVersion: 1, batch, files }, null, 2)}\n`);
  // A run may have been fetched there while the batch went on.
  await checkReportFolder(folder);
  await writeOutput(folder, manifest, async function* (file) {
    yield contents.get(file) as Uint8Array;
  });
  return table(FILES.map(([file, label]) => [label, path.join(folder, file)]));
}
