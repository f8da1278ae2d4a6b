import type { Mesh } from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import type { SetPiece } from "@crowdfarm/crowd";
import {
  AFFINE,
  addBoxToBounds,
  addPointsToBounds,
  boxFromBounds,
  boxInView,
  emptyBounds,
  type Floats,
  growRect,
  identityAffine,
  makeFootprint,
  multiplyAffines,
  projectBox,
  type View,
} from "@crowdfarm/geometry";
import { NOTHING, type Raster } from "./kernel/raster.ts";

/** A piece at a moment. */
interface Placed {
  piece: SetPiece;
  skinning: Float64Array;
  /** In the world. Blend shapes could take a vertex anywhere, so a piece with any has none. */
  box?: Float64Array;
}

/** Draws a set into depth from near to far, so that most of a large one is hidden before it is drawn. */
export class Occluders {
  readonly #moving: SetPiece[];
  readonly #still: Placed[];
  readonly #bindBoxOf = remembering((meshes: Mesh[]) => {
    const bounds = emptyBounds();
    for (const { positions } of meshes) addPointsToBounds(positions, bounds);
    return boxOf(bounds);
  });

  constructor(pieces: SetPiece[]) {
    this.#moving = pieces.filter(({ isStill }) => !isStill);
    this.#still = pieces.filter(({ isStill }) => isStill).map((piece) => this.#place(piece, 0, 0));
  }

  draw(raster: Raster, frame: number, offset: number, view: View): void {
    const rect = growRect(raster.rect, 1);
    const onScreen = identityAffine();
    const inView = [];
    for (const placed of [...this.#still, ...this.#moving.map((piece) => this.#place(piece, frame, offset))]) {
      if (!placed.box) {
        drawPiece(raster, placed);
        continue;
      }
      multiplyAffines(view.toScreen, 0, placed.box, 0, onScreen, 0);
      if (!boxInView(onScreen, view, rect)) continue;
      const footprint = makeFootprint();
      projectBox(onScreen, view, footprint);
      inView.push({ placed, footprint });
    }
    inView.sort((a, b) => a.footprint.nearest - b.footprint.nearest);
    for (const { placed, footprint } of inView) if (raster.couldShow(footprint)) drawPiece(raster, placed);
  }

  #place(piece: SetPiece, frame: number, offset: number): Placed {
    const { skeleton, lods } = piece.model;
    const skinning = piece.skinning(frame, offset);
    if (skeleton.shapes?.length) return { piece, skinning };
    const [bounds, moved] = [emptyBounds(), identityAffine()];
    for (let at = 0; at < skinning.length; at += AFFINE) {
      multiplyAffines(skinning, at, this.#bindBoxOf(lods[0]), 0, moved, 0);
      addBoxToBounds(moved, 0, bounds);
    }
    return { piece, skinning, box: boxOf(bounds) };
  }
}

function boxOf(bounds: Floats): Float64Array {
  const box = identityAffine();
  boxFromBounds(bounds, box, 0);
  return box;
}

/** What is see-through hides nothing, and nor does a back face that a renderer may leave out. */
function drawPiece(raster: Raster, { piece, skinning }: Placed): void {
  const { skeleton, lods, materials } = piece.model;
  const atCamera = raster.skinningOf(skinning, skeleton.joints.length);
  for (const mesh of lods[0]) {
    const { alphaMode, doubleSided } = materials[mesh.material];
    if (alphaMode === "opaque") raster.draw(mesh, atCamera, NOTHING, doubleSided);
  }
}
