import { transformMesh, triangleCount } from "@crowdfarm/character";
import { groupBy, LIMITS, theLimit } from "@crowdfarm/common";
import { identityAffine } from "@crowdfarm/geometry";
import type { Part } from "../scene.ts";
import { readBlendShapes, readPointCache } from "./deformation.ts";
import { COST } from "./file/budget.ts";
import type { Looks } from "./looks.ts";
import { readMeshes } from "./mesh.ts";
import type { Placed } from "./places.ts";
import { isSurface, readPolygons } from "./polygons.ts";
import type { Prim } from "./prim.ts";
import type { Rig } from "./rig.ts";
import type { Skeleton } from "./skeleton.ts";
import { readSkin, skeletonOf } from "./skin.ts";
import { purposeOf, visibilityTimes } from "./traverse.ts";

/** What a render shows. A file that holds only proxies, or only guides, was made to be used as those. */
export function drawnOf(placed: Placed[]): Placed[] {
  const byPurpose = groupBy(
    placed.filter(({ prim }) => isSurface(prim)),
    ({ prim }) => ["proxy", "guide"].find((purpose) => purpose === purposeOf(prim)) ?? "render",
  );
  const drawn = byPurpose.get("render") ?? byPurpose.get("proxy") ?? byPurpose.get("guide") ?? [];
  for (const [purpose, others] of byPurpose) {
    if (others !== drawn) for (const { prim } of others) prim.warn(`Meshes whose purpose is ${purpose} are left out.`);
  }
  return drawn;
}

/** `skeletons` gives each Skeleton prim's joints, which it adds to the rig. */
export async function readParts(
  drawn: Placed[],
  rig: Rig,
  looks: Looks,
  skeletons: (prim: Prim) => Skeleton,
): Promise<Part[]> {
  const parts: Part[] = [];
  let triangles = 0;
  for (const { prim, places } of drawn) {
    const polygons = readPolygons(prim);
    if (polygons.triangles.length === 0) continue;
    const deformer = skeletonOf(prim);
    const skeleton = deformer && skeletons(deformer);
    const skin = skeleton && readSkin(prim, polygons.counts, skeleton);
    skeleton?.meshes.push(prim);
    const copies = skin ? 1 : places().length;
    triangles += (copies * polygons.triangles.length) / 3;
    if (triangles > LIMITS.triangles)
      throw prim.fault(
        `takes the file over ${theLimit("triangles", "triangles")}. Split it, or use a lighter stand-in.`,
      );
    const shapes = [
      ...(skeleton ? readBlendShapes(prim, polygons, skeleton, rig) : []),
      ...readPointCache(prim, polygons, rig),
    ];
    const meshes = await readMeshes(prim, polygons, { skin, shapes }, looks);
    const names = [prim.name, prim.path];
    if (skin) {
      if (String(visibilityTimes(prim)) !== String(visibilityTimes(skeleton.prim)))
        prim.warn("A skinned mesh's own animated visibility is not read. Animate that of its SkelRoot.");
      parts.push({ names, meshes, binds: skin.binds, skinned: true });
      continue;
    }
    if (copies > 1) prim.stage.budget.spend(copies * (COST.prim * meshes.length + COST.text * triangleCount(meshes)));
    for (const [node, own] of groupBy(places(), (place) => place.node)) {
      const placed = own.length > 1 && own.flatMap(({ matrix }) => meshes.map((mesh) => transformMesh(mesh, matrix)));
      parts.push({
        names,
        meshes: placed || meshes,
        binds: placed ? [{ node, matrix: identityAffine() }] : own,
        skinned: false,
      });
    }
  }
  return parts;
}
