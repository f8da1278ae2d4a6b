import { InputError } from "@crowdfarm/common";
import type { AssetFiles } from "../asset-files.ts";
import type { Scene } from "../scene.ts";
import { summarizeScene } from "../summarize-scene.ts";
import type { ModelSummary } from "../summary.ts";
import { summarizeCameras } from "./camera.ts";
import { countPlacements } from "./placements.ts";
import { pointPrims, summarizePoints } from "./points.ts";
import { readUsd } from "./read-usd.ts";
import { Stage } from "./stage.ts";

/**
 * A shot's stage may be wanted only for its camera or its points. If it has those, what else cannot be read is a warning
 * here, and a fault only of the job that needs it.
 */
export async function summarizeUsd(files: AssetFiles): Promise<ModelSummary> {
  const stage = new Stage(files);
  const { file, upAxis, metersPerUnit, defaultPrim } = stage;
  const cameras = summarizeCameras(stage);
  const unread: string[] = [];
  const attempt = async <T>(what: string, isSpared: boolean, read: () => T | Promise<T>) => {
    try {
      return await read();
    } catch (error) {
      if (!isSpared || !(error instanceof InputError)) throw error;
      unread.push(`Its ${what} cannot be used. ${error.message}`);
      return undefined;
    }
  };
  const points = await attempt("points", cameras.length > 0, () => {
    const prims = pointPrims(stage);
    const table = summarizePoints(prims);
    return { table, nodes: prims.some(({ type }) => type === "Points") ? undefined : countPlacements(stage) };
  });
  const summarize = (scene: Scene) => ({
    ...summarizeScene(scene, "usd"),
    usd: { upAxis, metersPerUnit },
    ...(defaultPrim !== undefined && { defaultPrim }),
  });
  const isSpared = cameras.length > 0 || points?.table !== undefined;
  const summary = await attempt("meshes and curves", isSpared, async () => summarize(await readUsd(stage)));
  return { ...(summary ?? summarize(emptyScene(file))), ...points, cameras, warnings: [...stage.warnings, ...unread] };
}

function emptyScene(file: string): Scene {
  const lists = { nodes: [], parts: [], lines: [], animations: [], cameras: [], materials: [], textures: [] };
  return { file, ...lists, warnings: [] };
}
