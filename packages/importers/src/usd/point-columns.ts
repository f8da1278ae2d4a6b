import { decomposeAffine } from "@crowdfarm/character";
import {
  DEGREES,
  makeTransform,
  matrixOf,
  normalizeQuat,
  productOf,
  type Quat,
  ROTATION,
  SCALE,
  transformPoint,
  vec3At,
} from "@crowdfarm/geometry";
import { widthOf } from "./file/layer.ts";
import { type Instances, prototypeNames } from "./instances.ts";
import type { Prim } from "./prim.ts";
import { laidOut, numericPrimvar } from "./primvar.ts";
import { asPlacement, worldMatrix } from "./xform.ts";

/** The primvars that turn a point, as Houdini has them. */
export const ORIENT = "primvars:orient";
export const NORMALS = ["primvars:normals", "normals"];
const NOT_COLUMNS = /^primvars:(orient|normals|widths)$|:indices$/;

type Reader = (index: number) => string | number;

export function primvarsOf(prim: Prim): string[] {
  return prim.propertyNames.filter(
    (name) => name.startsWith("primvars:") && !NOT_COLUMNS.test(name) && prim.attribute(name),
  );
}

/** One for each number of a tuple: `Cd_0`, `Cd_1`, `Cd_2`. */
export function columnsOfPrimvar(prim: Prim, attribute: string): string[] {
  const name = attribute.slice("primvars:".length);
  const width = widthOf(prim.attribute(attribute)?.type ?? "");
  return width === 1 ? [name] : Array.from({ length: width }, (_, part) => `${name}_${part}`);
}

/** What each column holds for each point at a time. A primvar takes the place of any column of its name. */
export function columnReaders(prim: Prim, time: number, instances: Instances): Map<string, Reader> {
  const counts = { points: instances.count, faces: 1, corners: instances.count };
  const world = worldMatrix(prim, time);
  const orient = numericPrimvar(prim, ORIENT, 4, counts, time);
  const normals = orient ? undefined : NORMALS.map((name) => numericPrimvar(prim, name, 3, counts, time)).find(Boolean);
  const poseOf = (index: number) => {
    const at = 4 * (orient?.elementAt(index) ?? 0);
    const turn = [...(orient?.values.subarray(at, at + 4) ?? [0, 0, 0, 1])] as Quat;
    normalizeQuat(turn, 0);
    const matrix = productOf(world, instances.matrixOf(index), matrixOf(makeTransform(undefined, turn)));
    const transform = makeTransform();
    decomposeAffine(asPlacement(prim, matrix), 0, transform, 0);
    return [...anglesOf(transform.slice(ROTATION, SCALE) as Quat), Math.abs(transform[SCALE + 1])];
  };
  const isPosed = instances.hasPoses || orient !== undefined;
  const readers = new Map([
    ...sharing(["x", "y", "z"], (index) => transformPoint(world, 0, instances.positionOf(index))),
    ...sharing(["rx", "heading", "rz", "scale"], poseOf, !isPosed),
  ]);
  if (normals) {
    const turning = [...world.subarray(0, 9), 0, 0, 0];
    readers.set("heading", (index) => {
      const [x, , z] = transformPoint(turning, 0, vec3At(normals.values, 3 * normals.elementAt(index)));
      return Math.atan2(x, z) / DEGREES;
    });
  }
  if (prim.type === "PointInstancer") {
    const prototypes = prototypeNames(prim);
    readers.set("prototype", (index) => instances.prototypeOf(index, prototypes));
  }
  for (const attribute of primvarsOf(prim)) {
    const columns = columnsOfPrimvar(prim, attribute);
    const values: ArrayLike<string | number> = prim.value(attribute, time) ?? [];
    const primvar = laidOut(prim, attribute, values, columns.length, counts, time);
    if (!primvar) continue;
    for (const [part, name] of columns.entries())
      readers.set(name, (index) => values[columns.length * primvar.elementAt(index) + part]);
  }
  return readers;
}

/** Columns that are worked out together, once for each point, or once for all if they are `alike`. */
function sharing(names: string[], compute: (index: number) => number[], alike = false): [string, Reader][] {
  let last: { index: number; values: number[] } | undefined;
  return names.map((name, part) => [
    name,
    (index) => {
      if (!last || (last.index !== index && !alike)) last = { index, values: compute(index) };
      return last.values[part];
    },
  ]);
}

/** Degrees about X, then Y, then Z. Of the two ways to say it, the one that turns about Y and leans least. */
function anglesOf(rotation: Quat): number[] {
  const m = matrixOf(makeTransform(undefined, rotation));
  const cosine = (m[0] + m[8] < 0 ? -1 : 1) * Math.hypot(m[0], m[1]);
  const y = Math.atan2(-m[2], cosine);
  // Facing along X, the other two angles turn about one axis.
  if (Math.abs(cosine) < 1e-3) return [Math.atan2(-m[7], m[4]), y, 0].map((angle) => angle / DEGREES);
  return [Math.atan2(m[5] / cosine, m[8] / cosine), y, Math.atan2(m[1] / cosine, m[0] / cosine)].map(
    (angle) => angle / DEGREES,
  );
}
