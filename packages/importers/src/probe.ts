import type { AssetFiles } from "./asset-files.ts";
import { summarizeBvh } from "./bvh/summarize.ts";
import { readChan } from "./chan.ts";
import { COLUMN_NAMES, placesOf } from "./columns.ts";
import { blamingFile } from "./faults.ts";
import { formatOf } from "./formats.ts";
import { readScene } from "./read-scene.ts";
import { summarizeScene } from "./summarize-scene.ts";
import type { AssetSummary } from "./summary.ts";
import { readTable } from "./table.ts";
import { summarizeUsd } from "./usd/summarize.ts";

/** Reads the whole of an asset, so that a file that cannot be used is refused at its upload. */
export async function probeAsset(files: AssetFiles): Promise<AssetSummary> {
  const file = files.main;
  const format = formatOf(file);
  if (format === "table") {
    const { columns, rows } = readTable(files);
    const id = placesOf(COLUMN_NAMES.id, columns).at(0);
    const ids = id === undefined ? 0 : new Set(rows.map((cells) => cells[id])).size;
    return { kind: "table", file, columns, rows: rows.length, ids };
  }
  if (format === "bvh") return summarizeBvh(files);
  if (format === "chan") {
    const keys = readChan(files);
    const frames: [number, number] = [keys[0].frame, keys[keys.length - 1].frame];
    return { kind: "chan", file, frames, hasFieldOfView: keys[0].verticalFov !== undefined };
  }
  if (format === "usd") return blamingFile(file, () => summarizeUsd(files));
  return summarizeScene(await readScene(files), format);
}
