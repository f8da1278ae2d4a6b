import type { SetPiece } from "@crowdfarm/crowd";
import { NOTHING, type Raster } from "./kernel/raster.ts";

/** What is see-through hides nothing, and nor does a back face that a renderer may leave out. */
export function drawOccluder(raster: Raster, piece: SetPiece, frame: number, offset: number): void {
  const { skeleton, lods, materials } = piece.model;
  const skinning = raster.skinningOf(piece.skinning(frame, offset), skeleton.joints.length);
  for (const mesh of lods[0]) {
    const { alphaMode, doubleSided } = materials[mesh.material];
    if (alphaMode === "opaque") raster.draw(mesh, skinning, NOTHING, doubleSided);
  }
}
