import { quote, type Warn } from "@crowdfarm/common";
import type { AssetFiles } from "./asset-files.ts";
import { blamingFile, fileFault } from "./faults.ts";
import { formatOf } from "./formats.ts";
import { gltfPlacements } from "./gltf/placements.ts";
import type { NodePlacement } from "./node-placement.ts";
import { readTable, type Table } from "./table.ts";
import { usdPlacements } from "./usd/placements.ts";
import { readPointTable } from "./usd/points.ts";
import { Stage } from "./usd/stage.ts";

/** A table of seats, placements or particles. Of a USD file, it has every sample if given the shot's `fps`, or else the first. */
export async function readPoints(files: AssetFiles, warn?: Warn, fps?: number): Promise<Table> {
  if (formatOf(files.main) !== "usd") return readTable(files);
  return blamingFile(files.main, () => fromStage(files, (stage) => readPointTable(stage, fps), warn));
}

/** What a glTF or USD file shows, parents first, but for cameras and lights. No geometry or image is decoded. */
export function readNodePlacements(files: AssetFiles, warn?: Warn): Promise<NodePlacement[]> {
  return blamingFile(files.main, () => {
    const format = formatOf(files.main);
    if (format === "gltf") return gltfPlacements(files);
    if (format !== "usd") throw fileFault(files.main, "it has no nodes. Use glTF or USD.");
    return fromStage(files, usdPlacements, warn);
  });
}

function fromStage<T>(files: AssetFiles, read: (stage: Stage) => T, warn?: Warn): T {
  const stage = new Stage(files);
  const result = read(stage);
  for (const warning of stage.warnings) warn?.(`${quote(stage.file)}: ${warning}`);
  return result;
}
