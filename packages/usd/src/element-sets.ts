import { ROTATION, SCALE, TRANSFORM } from "@crowdfarm/geometry";
import type { Files, Prim } from "./layer.ts";
import { identifier } from "./names.ts";
import { elementSetsFile, setPieceFile } from "./paths.ts";
import { relativeAsset, writeLayer } from "./write-layer.ts";
import { xformOps } from "./xform.ts";

export interface ElementSets {
  layer: string;
  elements: { name: string; pieces: { name: string; transform: number[] }[] }[];
  instances: { element: number; transform: number[] }[];
}

/** The sets of a layer's elements, as one PointInstancer with a prototype for each element that has a set. */
export function writeElementSets({ layer, elements, instances }: ElementSets): Files {
  const file = elementSetsFile(layer);
  const furnished = elements.filter(({ pieces }) => pieces.length > 0);
  const prototypes = furnished.map(
    ({ name: element, pieces }): Prim => ({
      name: identifier(element),
      displayName: element,
      type: "Xform",
      children: pieces.map(({ name, transform }) => ({
        name: identifier(name),
        displayName: name,
        reference: { asset: relativeAsset(file, setPieceFile(name, element)) },
        attributes: xformOps([[0, transform]]),
      })),
    }),
  );
  const part = (from: number, to: number) =>
    Float32Array.from(instances.flatMap(({ transform }) => transform.slice(from, to)));
  const instancer: Prim = {
    name: "Elements",
    type: "PointInstancer",
    attributes: [
      { name: "positions", type: "point3f[]", bulk: part(0, ROTATION) },
      { name: "orientationsf", type: "quatf[]", bulk: part(ROTATION, SCALE) },
      { name: "scales", type: "float3[]", bulk: part(SCALE, TRANSFORM) },
      {
        name: "protoIndices",
        type: "int[]",
        bulk: Int32Array.from(instances, ({ element }) => furnished.indexOf(elements[element])),
      },
    ],
    relationships: { prototypes: prototypes.map(({ name }) => `/Elements/Prototypes/${name}`) },
    children: [{ name: "Prototypes", type: "Scope", children: prototypes }],
  };
  return writeLayer(file, { defaultPrim: instancer.name, prims: [instancer] });
}
