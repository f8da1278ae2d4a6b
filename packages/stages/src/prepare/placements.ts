import { makeRandom, type Warn } from "@crowdfarm/common";
import type { JobContext } from "@crowdfarm/farm/graph";
import { readNodePlacements, readPoints } from "@crowdfarm/importers";
import { listedPlacements, nodePlacements, type Placements, tablePlacements } from "@crowdfarm/place";
import { loadAsset } from "../assets.ts";
import type { PlacementsParams } from "./plan.ts";

export async function preparePlacements(
  context: JobContext,
  params: PlacementsParams,
  warn: Warn,
): Promise<Placements> {
  const { layer, seed, elements, placements = [], asset, isTable } = params;
  const stock = { elements, random: makeRandom(seed, layer)("element") };
  if (asset === undefined) return listedPlacements(placements, stock);
  const files = await loadAsset(context, asset);
  if (isTable) return tablePlacements(await readPoints(files, warn), stock);
  return nodePlacements(await readNodePlacements(files, warn), files.main, stock, warn);
}
