import { readFile } from "node:fs/promises";
import path from "node:path";
import { collectAsset } from "@crowdfarm/importers";
import { shared } from "./needs.ts";

export function sharedAsset(file) {
  const folder = path.dirname(shared(`assets/${file}`));
  return collectAsset(path.basename(file), (name) => readFile(path.join(folder, name)).catch(() => undefined));
}
