import type { AssetFiles } from "./asset-files.ts";
import { blamingFile, fileFault } from "./faults.ts";
import { formatOf } from "./formats.ts";
import { readGltf } from "./gltf/read-gltf.ts";
import { readObj } from "./obj/read-obj.ts";
import type { ReadOptions, Scene } from "./scene.ts";
import { readUsd } from "./usd/read-usd.ts";
import { Stage } from "./usd/stage.ts";

export async function readScene(files: AssetFiles, options: ReadOptions = {}): Promise<Scene> {
  const format = formatOf(files.main);
  if (format === "usd") return blamingFile(files.main, () => readUsd(new Stage(files), options));
  if (format !== "gltf" && format !== "obj") throw fileFault(files.main, "it is not a model. Use USD, glTF or OBJ.");
  return blamingFile(files.main, () => (format === "gltf" ? readGltf(files, options) : readObj(files, options)));
}
