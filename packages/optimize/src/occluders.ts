import type { SetPiece } from "@crowdfarm/crowd";
import { NOTHING, type Raster, ScreenMesh, type View } from "@crowdfarm/geometry";

const screenMesh = new ScreenMesh();

/** What is see-through hides nothing, and nor does a back face that a renderer may leave out. */
export function drawOccluder(raster: Raster, piece: SetPiece, frame: number, offset: number, view: View): void {
  for (const { mesh, positions } of piece.meshes(frame, offset)) {
    const { alphaMode, doubleSided } = piece.model.materials[mesh.material];
    if (alphaMode !== "opaque") continue;
    raster.draw(screenMesh.project(view.toScreen, 0, positions, mesh.indices, view.near), NOTHING, doubleSided);
  }
}
