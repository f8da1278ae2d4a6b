import { writeFile } from "node:fs/promises";
import path from "node:path";
import { InputError, messageOf, quote } from "@crowdfarm/common";
import { HUMAN } from "@crowdfarm/spec";
import { recipeGltf } from "@crowdfarm/stages/portrait";
import { summarise } from "../summarise.ts";
import { print } from "../terminal/print.ts";

export async function exportGltf(asset: string, { out }: { out: string }): Promise<void> {
  if (path.extname(out).toLowerCase() !== ".glb") throw new InputError(`--out must name a .glb file, not ${out}`);
  const summary = await summarise(asset);
  if (summary.kind !== "recipe" && summary.file !== HUMAN) {
    throw new InputError(`${quote(summary.file)} is not a recipe. Give a .recipe.yaml file, or builtin:human.`);
  }
  const bytes = await recipeGltf({
    name: path.parse(out).name,
    recipe: summary.kind === "recipe" ? summary.recipe : {},
  });
  await writeFile(out, bytes).catch((error: unknown) => {
    throw new InputError(`${out} cannot be written: ${messageOf(error)}`);
  });
  print(out);
}
