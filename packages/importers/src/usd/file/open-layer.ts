import { decodeText, LIMITS, quote, theLimit } from "@crowdfarm/common";
import type { AssetFiles } from "../../asset-files.ts";
import { fileFault } from "../../faults.ts";
import { mainBytes } from "../../formats.ts";
import { Budget } from "./budget.ts";
import { parseCrate } from "./crate.ts";
import type { PrimSpec } from "./layer.ts";
import { parseUsda } from "./usda.ts";
import { unpackUsdz } from "./usdz.ts";

export interface OpenLayer {
  /** The name that messages give it. */
  file: string;
  root: PrimSpec;
  budget: Budget;
  /** The layer and the files that it may name: those of its package, if it is in one. */
  contents: AssetFiles;
}

const startsWith = (bytes: Uint8Array, magic: string) => [...magic].every((mark, i) => bytes[i] === mark.charCodeAt(0));

/** Its first bytes tell its encoding, since a `.usd` file may be in either. */
export function openLayer(files: AssetFiles): OpenLayer {
  const file = files.main;
  const contents = startsWith(mainBytes(files), "PK") ? packageOf(file, mainBytes(files)) : files;
  const bytes = contents.files.get(contents.main) ?? new Uint8Array();
  const budget = new Budget(file);
  if (startsWith(bytes, "PXR-USDC")) return { file, root: parseCrate(file, bytes, budget), budget, contents };
  if (bytes.length > LIMITS.textFileBytes)
    throw fileFault(file, `it is over ${theLimit("textFileBytes", "for a text file")}. Save it as .usdc.`);
  const text = decodeText(bytes);
  if (!/^\s*#usda /.test(text)) throw fileFault(file, `it is not a USD file: it does not start with "#usda 1.0".`);
  return { file, root: parseUsda(file, text, budget), budget, contents };
}

function packageOf(file: string, bytes: Uint8Array): AssetFiles {
  const files = unpackUsdz(file, bytes);
  const [main = ""] = files.keys();
  if (/\.usd[ac]?$/i.test(main)) return { main, files };
  throw fileFault(file, `its first file must be a USD layer, and is ${quote(main)}. Pack it with usdzip.`);
}
