import { type Model, type Pose, skinningMatrices, skinPositions } from "@crowdfarm/character";
import { addPointsToBounds, emptyBounds } from "@crowdfarm/geometry";
import type { Files, Prim, Reference, Sample, Timeline, Units } from "./layer.ts";
import { looksPrim, textureFiles } from "./materials.ts";
import { meshPrim, withMaterial } from "./mesh.ts";
import { setPieceFile } from "./paths.ts";
import { animationOrder, BETWEEN_SAMPLES, extentAttribute, poseAttributes, skeletonPrim } from "./skel.ts";
import { METRES_Y_UP, unitOps } from "./units.ts";
import { writeLayer } from "./write-layer.ts";
import { ordered } from "./xform.ts";

export interface PieceAnimation {
  timeline: Timeline;
  poses: Sample<Pose>[];
}

/** A set piece in its own space. An animated one is a SkelRoot. */
export function writeSetPiece(
  { name, element }: { name: string; element?: string },
  model: Model,
  animation?: PieceAnimation,
): Files {
  const meshes = model.lods[0].map((mesh) => meshPrim(model, mesh, animation && "/Piece"));
  const children = [looksPrim(model, "/Piece", []), ...meshes.map((mesh) => withMaterial(mesh, "/Piece/Looks"))];
  const piece: Prim = { name: "Piece", type: "Xform", kind: "component", children };
  const prims = [animation ? animated(piece, model, animation.poses) : piece];
  const path = setPieceFile(name, element);
  const layer = { defaultPrim: piece.name, timeline: animation?.timeline, prims };
  return new Map([...writeLayer(path, layer), ...textureFiles(model, path)]);
}

export interface ReferencedPiece {
  name: string;
  element?: string;
  reference: Reference;
  /** The referenced file's. */
  units: Units;
  timeline?: Timeline;
}

/** A set piece that is a studio's own file. `Asset` has no opinion of ours, so it keeps its own transform. */
export function writeReferencedPiece({ name, element, reference, units, timeline }: ReferencedPiece): Files {
  const converted: Prim = {
    name: "Units",
    type: "Xform",
    kind: "group",
    attributes: ordered(unitOps(units, METRES_Y_UP)),
    children: [{ name: "Asset", reference }],
  };
  const piece: Prim = { name: "Piece", type: "Xform", kind: "group", children: [converted] };
  return writeLayer(setPieceFile(name, element), { defaultPrim: piece.name, timeline, prims: [piece] });
}

function animated(piece: Prim, { skeleton, lods }: Model, poses: Sample<Pose>[]): Prim {
  const bounds = emptyBounds();
  for (const [, pose] of poses) {
    const skinning = skinningMatrices(skeleton, pose);
    for (const mesh of lods[0]) addPointsToBounds(skinPositions(mesh, skinning), bounds);
  }
  const extent = extentAttribute(bounds, BETWEEN_SAMPLES);
  const posed = (child: Prim): Prim => ({
    ...child,
    attributes: child.attributes?.map((own) => (own.name === extent.name ? extent : own)),
  });
  const attributes = [...animationOrder(skeleton), ...poseAttributes(skeleton, poses)];
  return {
    ...piece,
    type: "SkelRoot",
    apiSchemas: ["SkelBindingAPI"],
    attributes: [extent],
    relationships: { "skel:animationSource": "/Piece/Animation" },
    children: [
      skeletonPrim(skeleton),
      { name: "Animation", type: "SkelAnimation", attributes },
      ...(piece.children ?? []).map(posed),
    ],
  };
}
