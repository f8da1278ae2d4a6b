import type { AssetFiles } from "./asset-files.ts";
import { matchesAny } from "./character.ts";
import type { Line } from "./lines.ts";
import { readScene } from "./read-scene.ts";
import { uniqueNames } from "./scene.ts";

/** A file's lines, or those that some patterns pick. Each has a name that no other in the file has. */
export async function importCurves(
  files: AssetFiles,
  patterns = ["*"],
): Promise<(Omit<Line, "names"> & { name: string })[]> {
  const { lines } = await readScene(files);
  const unique = uniqueNames(lines.map(({ names }) => names[0]));
  return lines.flatMap(({ names, ...line }, i) =>
    names.some((name) => matchesAny(name, patterns)) ? { name: unique[i], ...line } : [],
  );
}
