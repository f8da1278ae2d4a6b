import type { Material } from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import { SetPiece } from "@crowdfarm/crowd";
import type { JobContext } from "@crowdfarm/farm/graph";
import type { Camera } from "@crowdfarm/geometry";
import type { PlacedSet } from "@crowdfarm/place";
import { linearColor } from "@crowdfarm/solvers/color";
import { readData } from "../data.ts";
import { role } from "../roles.ts";
import type { PieceUse } from "./plan.ts";
import { type PreparedModel, unpackModel } from "./stored-model.ts";

export function loadCamera(context: JobContext): Promise<Camera> {
  return readData(context, role.camera, "camera");
}

export async function loadModel(context: JobContext, input: string): Promise<PreparedModel> {
  return unpackModel(await readData(context, input, "model"));
}

/** Each piece is the input `roleOf` its index. One that is placed comes once for each place where it could show. */
export async function loadSet(context: JobContext, uses: PieceUse[], roleOf = role.setPiece): Promise<SetPiece[]> {
  const placedSets = remembering((layer: number) => readData<PlacedSet[]>(context, role.crowd(layer), "sets"));
  const pieces = uses.map(async (use, index) => {
    const model = await loadModel(context, roleOf(index));
    const materials = model.materials.map((material) => dress(material, use));
    const piece = new SetPiece({ ...model, materials }, use.placement);
    const { placed } = use;
    if (!placed) return [piece];
    const sets = (await placedSets(placed.layer)).filter(
      ({ element, couldShow }) => couldShow && element === placed.element,
    );
    return sets.map(({ transform }) => piece.under(transform));
  });
  return (await Promise.all(pieces)).flat();
}

function dress(material: Material, { color, opacity = 1 }: PieceUse): Material {
  return {
    ...material,
    color: color === undefined ? material.color : linearColor(color),
    opacity: material.alphaMode === "opaque" ? opacity : material.opacity * opacity,
    alphaMode: opacity < 1 ? "blend" : material.alphaMode,
  };
}
