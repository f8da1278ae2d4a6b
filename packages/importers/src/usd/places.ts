import { quote, remembering } from "@crowdfarm/common";
import { productOf } from "@crowdfarm/geometry";
import type { Bind } from "../scene.ts";
import { EARLIEST } from "./attribute.ts";
import { bakedMotion } from "./bake.ts";
import { COST } from "./file/budget.ts";
import { Instances, PLACING } from "./instances.ts";
import { isSurface } from "./polygons.ts";
import type { Prim } from "./prim.ts";
import { type Rig, transformOf } from "./rig.ts";
import { skeletonOf } from "./skin.ts";
import { isSwitchedOn, isVisibleAt, traverseVisible, visibilityTimes } from "./traverse.ts";
import { checked, localMatrix, resetsStack } from "./xform.ts";

/** A prim of the scene. Within a prototype, it stands in many places. */
export interface Placed {
  prim: Prim;
  places(): Bind[];
}

/** Where prims stand, given where the space above `top` does. It makes the nodes that carry them as they are asked for. */
export function placesUnder(top: Prim, origins: () => Bind[], rig: Rig): (prim: Prim) => Bind[] {
  const placesOf: (prim: Prim) => Bind[] = remembering((prim: Prim) => {
    if (prim === top || !prim.parent) return carried(prim, switched(prim, origins(), rig, false), rig);
    const resets = resetsStack(prim);
    return carried(prim, switched(prim, resets ? origins() : placesOf(prim.parent), rig, resets), rig);
  });
  return placesOf;
}

/**
 * Every prim from `top` down that is ever visible, with the prototypes of point instancers in place of their instancers.
 * `within` holds the instancers that lead to `top`.
 */
export function placedPrims(top: Prim, placesOf: (prim: Prim) => Bind[], rig: Rig, within: Prim[] = []): Placed[] {
  return traverseVisible(top).flatMap((prim) => {
    const places = () => placesOf(prim);
    return prim.type === "PointInstancer" ? instanced({ prim, places }, rig, within) : { prim, places };
  });
}

/** One that `resets` its transform is cut off from the nodes above it, but not from their visibility. */
function switched(prim: Prim, places: Bind[], rig: Rig, resets: boolean): Bind[] {
  const times = resets ? visibilityTimes(prim) : prim.times(["visibility"]);
  const isOn = times.map((time) => (resets ? isVisibleAt : isSwitchedOn)(prim, time));
  // A Skeleton is hidden to hide its bones, and still moves its meshes.
  if (!isOn.includes(false) || prim.type === "Skeleton") return places;
  // Shrinking about any point will do, so the still transform above it need not become a node.
  const nodeBelow = remembering((parent: number) => rig.switching(prim, parent, times, isOn).node);
  return places.map(({ node, matrix }) => ({ node: nodeBelow(node), matrix }));
}

function carried(prim: Prim, places: Bind[], rig: Rig): Bind[] {
  prim.stage.budget.spend(COST.instance * places.length);
  const motion = bakedMotion(prim);
  if (motion) return places.map((place) => rig.moving(prim, rig.nodeAt(prim, place), motion.times, motion.transforms));
  const local = localMatrix(prim);
  return places.map(({ node, matrix }) => ({ node, matrix: checked(prim, productOf(matrix, local)) }));
}

function instanced({ prim, places }: Placed, rig: Rig, within: Prim[]): Placed[] {
  if (within.includes(prim)) throw prim.fault("is within one of its own prototypes.");
  prim.stage.budget.checkChain(within.length + 1, "point instancers");
  prim.stage.budget.checkDepth(within.reduce((sum, { depth }) => sum + depth, prim.depth));
  const paths = prim.targets("prototypes");
  const lists = remembering((instancer: Prim) => instancePlaces(instancer, places(), paths.length, rig));
  const placed = paths.flatMap((path, index) => {
    const prototype = prim.stage.primAt(path);
    if (!prototype) prim.warn(`Its prototype ${quote(path)} is missing or inactive, so its instances are left out.`);
    if (!prototype) return [];
    const placesOf = placesUnder(prototype, () => lists(prim)[index], rig);
    return placedPrims(prototype, placesOf, rig, [...within, prim]);
  });
  const deforms = (own: Prim) =>
    own.type === "Skeleton" || (isSurface(own) && (own.times(["points"]).length > 0 || skeletonOf(own) !== undefined));
  if (placed.some((own) => deforms(own.prim))) {
    prim.warn("An instancer of skinned or deforming meshes is read only as points.");
    return [];
  }
  if (prim.propertyNames.some((name) => name.startsWith("primvars:")))
    prim.warn("The primvars of an instancer do not colour its instances.");
  return placed;
}

/** For each prototype, where its instances stand. */
function instancePlaces(prim: Prim, places: Bind[], prototypes: number, rig: Rig): Bind[][] {
  const lists = Array.from({ length: prototypes }, (): Bind[] => []);
  const times = prim.times(PLACING);
  if (times.length === 0) {
    const instances = new Instances(prim, EARLIEST);
    prim.stage.budget.spend(COST.instance * instances.shown.length * places.length);
    for (const index of instances.shown) {
      const [list, local] = [instances.prototypeOf(index, lists), instances.matrixOf(index)];
      for (const { node, matrix } of places) list.push({ node, matrix: productOf(matrix, local) });
    }
    return lists;
  }
  const parents = places.map((place) => rig.nodeAt(prim, place));
  for (const { list, transforms } of journeysOf(prim, times, lists)) {
    const isOn = transforms.map((transform) => transform !== undefined);
    // While it is away, it waits where it was last seen, or will first be.
    let last = transforms[isOn.indexOf(true)] as number[];
    const held = transforms.map((transform) => {
      last = transform ?? last;
      return last;
    });
    for (const parent of parents) {
      const place = rig.moving(prim, parent, times, held);
      list.push(isOn.includes(false) ? rig.switching(prim, place.node, times, isOn) : place);
    }
  }
  return lists;
}

/** For each id, and each prototype that it is ever of, its transform at the times when it is shown as that. */
function journeysOf(prim: Prim, times: number[], lists: Bind[][]) {
  const journeys = new Map<string, { list: Bind[]; transforms: (number[] | undefined)[] }>();
  const numbers = [...lists.keys()];
  times.forEach((time, key) => {
    const instances = new Instances(prim, time);
    for (const index of instances.shown) {
      const prototype = instances.prototypeOf(index, numbers);
      const name = `${instances.idOf(index)} ${prototype}`;
      if (!journeys.has(name)) prim.stage.budget.spend(COST.instance * times.length);
      const journey = journeys.get(name) ?? { list: lists[prototype], transforms: times.map(() => undefined) };
      journeys.set(name, journey);
      journey.transforms[key] = transformOf(prim, instances.matrixOf(index));
    }
  });
  return journeys.values();
}
