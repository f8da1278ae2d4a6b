import { readdir, readFile, stat } from "node:fs/promises";
import path from "node:path";
import { foldCase, groupBy, InputError, messageOf, remembering, spelledAs } from "@crowdfarm/common";
import type { AssetFiles } from "@crowdfarm/stages";
import { flattenStage } from "./flatten.ts";
import { codeOf, unlessMissing } from "./system-error.ts";

function unreadable(file: string, error: unknown): InputError {
  if (codeOf(error) === "ENOENT") return new InputError(`there is no file ${file}`);
  if (codeOf(error) === "EISDIR") return new InputError(`${file} is a folder, not a file`);
  return new InputError(`${file} cannot be read: ${messageOf(error)}`);
}

export function readUserFile(file: string): Promise<Uint8Array> {
  return readFile(file).catch((error: unknown) => {
    throw unreadable(file, error);
  });
}

/** A file with the side files that it refers to. A USD stage of several layers comes flattened. */
export async function readAsset(file: string): Promise<AssetFiles> {
  const main = path.basename(file);
  // A sequence is named by a pattern, which is no file.
  const bytes = main.includes("#") ? undefined : await readUserFile(file);
  const { collectAsset, NeedsFlattening } = await import("@crowdfarm/stages/probe");
  const readBeside = readerIn(path.dirname(file));
  try {
    return await collectAsset(main, async (relative) => (relative === main && bytes ? bytes : readBeside(relative)));
  } catch (error) {
    const flat = error instanceof NeedsFlattening && (await flattenStage(file));
    if (!flat) throw error;
    const name = `${path.parse(file).name}.flat.usdc`;
    // Flattening gives each image that it finds its whole path, which the asset keeps.
    const readFromRoot = readerIn(path.parse(path.resolve(file)).root);
    return collectAsset(name, async (relative) =>
      relative === name ? flat : ((await readBeside(relative)) ?? readFromRoot(relative)),
    );
  }
}

/** Gives undefined for a file that is not there. */
function readerIn(top: string): (relative: string) => Promise<Uint8Array | undefined> {
  const namesIn = remembering(async (folder: string) => groupBy(await readdir(folder).catch(() => []), foldCase));
  return async (relative) => {
    // A file from Windows or macOS may name another in the wrong letter case.
    let side = top;
    for (const step of relative.split("/")) {
      const names = await namesIn(side);
      side = path.join(side, spelledAs(step, names.get(foldCase(step)) ?? []) ?? step);
    }
    const found = await unlessMissing(stat(side)).catch((error: unknown) => {
      throw unreadable(side, error);
    });
    return found?.isFile() ? readUserFile(side) : undefined;
  };
}
