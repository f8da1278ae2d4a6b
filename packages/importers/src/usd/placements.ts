import { productOf } from "@crowdfarm/geometry";
import type { NodePlacement } from "../node-placement.ts";
import { EARLIEST } from "./attribute.ts";
import { Instances, PLACING, prototypeNames } from "./instances.ts";
import type { Prim } from "./prim.ts";
import { isSolid } from "./solids.ts";
import type { Stage } from "./stage.ts";
import { traverseVisible } from "./traverse.ts";
import { asPlacement, worldMatrix, worldTimes } from "./xform.ts";

const canBePlaced = (prim: Prim) =>
  /^(Xform|SkelRoot|Mesh|PointInstancer)$/.test(prim.type) || isSolid(prim) || prim.isInstance;

/** An instance is one thing, whatever it holds. */
function shownPrims(stage: Stage): Prim[] {
  return traverseVisible(stage.root, (prim) => !prim.isInstance);
}

export function countPlacements(stage: Stage): number {
  const countOf = (prim: Prim) => (prim.type === "PointInstancer" ? new Instances(prim, EARLIEST).shown.length : 1);
  return shownPrims(stage).reduce((sum, prim) => sum + (canBePlaced(prim) ? countOf(prim) : 0), 0);
}

/** The transforms and meshes that a stage shows, parents first, where they are at their first samples. */
export function usdPlacements(stage: Stage): NodePlacement[] {
  const prims = shownPrims(stage);
  const parents = new Set(
    prims.flatMap((prim) => (canBePlaced(prim) || prim.type === "Camera" ? prim.lineage.slice(1) : [])),
  );
  return prims.filter(canBePlaced).flatMap((prim): NodePlacement[] => {
    if (worldTimes(prim).length + (prim.type === "Mesh" ? 0 : prim.times(PLACING).length) > 0)
      prim.warn("A placement that moves stays where it is at its first sample.");
    const world = worldMatrix(prim);
    if (prim.type !== "PointInstancer")
      return [{ name: prim.name, hasChildren: parents.has(prim), matrix: asPlacement(prim, world) }];
    const instances = new Instances(prim, EARLIEST);
    const names = prototypeNames(prim);
    return instances.shown.map((instance) => ({
      name: instances.prototypeOf(instance, names),
      hasChildren: false,
      instance,
      ...(instances.hasIds && { id: instances.idOf(instance) }),
      matrix: asPlacement(prim, productOf(world, instances.matrixOf(instance))),
    }));
  });
}
