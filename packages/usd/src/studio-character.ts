// A character whose looks stay in the studio's own file. That file is never opened: what is known of it comes from the
// character's asset.
import type { Model } from "@crowdfarm/character";
import type { Prim } from "./layer.ts";
import { materialNames } from "./materials.ts";

export interface StudioFile {
  path: string;
  prim?: string;
  /** The path of its materials' scope, below `prim`. */
  looks: string;
}

/** The scope /Looks, in which each material is the file's of the same name, and the class through which they reach it. */
export function studioLooks(model: Model, { path, prim, looks }: StudioFile): Prim[] {
  const children = materialNames(model).map((name, index): Prim => {
    const own = model.materials[index].name;
    return { name, displayName: own, reference: { primPath: `/Studio/${looks}/${exportedName(own)}` } };
  });
  return [
    { name: "Studio", specifier: "class", reference: { asset: path, primPath: prim } },
    { name: "Looks", type: "Scope", children },
  ];
}

/** As exporters make a prim's name of a material's. */
function exportedName(name: string): string {
  return name.replace(/\W/g, "_").replace(/^(?![A-Za-z_])/, "_");
}
