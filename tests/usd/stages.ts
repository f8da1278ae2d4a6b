import { cpSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { collectAsset } from "@crowdfarm/importers";
import { unpack } from "msgpackr";
import { python } from "../crowd/openusd.ts";
import { scratchFolder } from "../support/cli.ts";
import { root } from "../support/needs.ts";
import { readBlob } from "../support/run-stages.ts";

const STAGES = path.join(root, "tests/usd/stages");

export const stageText = (name) => readFileSync(path.join(STAGES, name), "utf8");

/** An asset of one file. */
export const assetOf = (content, main = "a.usda") => ({ main, files: new Map([[main, Buffer.from(content)]]) });

export const stageAsset = (name) => assetOf(stageText(name), name);

/** A stage in metres. */
export const usda = (body, metadata = "") => `#usda 1.0\n(\nmetersPerUnit = 1\n${metadata})\n${body}\n`;

export const triangle = (name = "Sail", more = "") => `def Mesh "${name}" {
  int[] faceVertexCounts = [3]
  int[] faceVertexIndices = [0, 1, 2]
  point3f[] points = [(0, 0, 0), (2, 0, 0), (0, 3, 0)]
  uniform token subdivisionScheme = "none"
  ${more}
}`;

/** What a stage of the shot wrote with `writeData`. */
export const dataOf = async (blob) => unpack(await readBlob(blob.sha256))[1];

export function copyOfStages() {
  const folder = scratchFolder();
  cpSync(STAGES, folder, { recursive: true });
  return folder;
}

export function assetIn(folder, name) {
  return collectAsset(name, (file) => readFile(path.join(folder, file)).catch(() => undefined));
}

/** What OpenUSD finds in each file at each of its time codes. It leaves a .usdc beside each. */
export async function judged(folder, times) {
  const { stdout } = await python("../usd/read_stages.py", [folder, JSON.stringify(times)]);
  return JSON.parse(stdout);
}
