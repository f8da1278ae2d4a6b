import type { Material } from "@crowdfarm/character";
import { SetPiece } from "@crowdfarm/crowd";
import type { JobContext } from "@crowdfarm/farm/graph";
import type { Camera } from "@crowdfarm/geometry";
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

/** Each piece is the input `role.setPiece` of its index. */
export function loadSet(context: JobContext, uses: PieceUse[]): Promise<SetPiece[]> {
  return Promise.all(
    uses.map(async (use, index) => {
      const model = await loadModel(context, role.setPiece(index));
      return new SetPiece(
        { ...model, materials: model.materials.map((material) => dress(material, use)) },
        use.placement,
      );
    }),
  );
}

function dress(material: Material, { color, opacity = 1 }: PieceUse): Material {
  return {
    ...material,
    color: color === undefined ? material.color : linearColor(color),
    opacity: material.alphaMode === "opaque" ? opacity : material.opacity * opacity,
    alphaMode: opacity < 1 ? "blend" : material.alphaMode,
  };
}
