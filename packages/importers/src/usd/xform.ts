import { quote } from "@crowdfarm/common";
import {
  identityAffine,
  inverseOf,
  makeTransform,
  matrixOf,
  normalizeQuat,
  productOf,
  type Quat,
  quatFromEuler,
  type RotationOrder,
  type Vec3,
} from "@crowdfarm/geometry";
import { EARLIEST, mergedTimes } from "./attribute.ts";
import type { Prim } from "./prim.ts";

const RESET = "!resetXformStack!";
const INVERT = "!invert!";
const OP = /^xformOp:(?:(translate|scale|rotate)([XYZ]|XYZ|XZY|YXZ|YZX|ZXY|ZYX|)|(orient|transform))(?::|$)/;

/** From the 16 numbers of a USD matrix, whose rows are the images of the axes. */
export function affineAt(values: ArrayLike<number>, at: number): Float64Array {
  return new Float64Array(12).map((_, i) => values[at + i + Math.floor(i / 3)]);
}

/** A Scope, or a prim with no type, has no transform, whatever it says. */
function orderOf(prim: Prim): string[] {
  return prim.type === "" || prim.type === "Scope" ? [] : (prim.words("xformOpOrder") ?? []);
}

function opsOf(prim: Prim): string[] {
  const order = orderOf(prim);
  return order.slice(order.lastIndexOf(RESET) + 1);
}

/** Whether it takes no transform from the prims above it. */
export function resetsStack(prim: Prim): boolean {
  return orderOf(prim).includes(RESET);
}

export function localTimes(prim: Prim): number[] {
  return prim.times(opsOf(prim).map((op) => op.replace(INVERT, "")));
}

export function localMatrix(prim: Prim, time = EARLIEST): Float64Array {
  return opsOf(prim).reduce<Float64Array>((product, op) => {
    const matrix = opMatrix(prim, op.replace(INVERT, ""), time);
    const own = op.startsWith(INVERT) ? inverseOf(matrix) : matrix;
    if (!own) throw prim.fault(`has ${quote(op)}, which cannot be inverted.`);
    return productOf(product, own);
  }, identityAffine());
}

/** An op with no value does nothing. */
function opMatrix(prim: Prim, name: string, time: number): Float64Array {
  const [, kind, axes, whole] = OP.exec(name) ?? [];
  const isKnown = whole || (kind === "rotate" ? axes !== "" : kind && axes.length < 3);
  if (!isKnown) throw prim.fault(`has ${quote(name)} in its xformOpOrder, which is no kind of transform.`);
  const values = prim.tuple(name, whole ? (whole === "orient" ? 4 : 16) : axes.length === 1 ? 1 : 3, time);
  if (!values) return identityAffine();
  if (whole === "transform") return affineAt(values, 0);
  if (whole === "orient") {
    normalizeQuat(values, 0);
    return matrixOf(makeTransform(undefined, values as Quat));
  }
  const idle = kind === "scale" ? 1 : 0;
  const vector = (axes.length === 1 ? [..."XYZ"].map((axis) => (axis === axes ? values[0] : idle)) : values) as Vec3;
  if (kind === "translate") return matrixOf(makeTransform(vector));
  if (kind === "scale") return matrixOf(makeTransform(undefined, undefined, vector));
  return matrixOf(makeTransform(undefined, quatFromEuler(vector, axes.length === 3 ? (axes as RotationOrder) : "XYZ")));
}

/** It and those above it whose transforms it takes, nearest first. */
function carriersOf(prim: Prim): Prim[] {
  const { lineage } = prim;
  return lineage.slice(0, lineage.findIndex(resetsStack) + 1 || undefined);
}

export function worldTimes(prim: Prim): number[] {
  return mergedTimes(carriersOf(prim).map(localTimes));
}

/** From its space to the world's, in metres with Y up. */
export function worldMatrix(prim: Prim, time = EARLIEST): Float64Array {
  const locals = carriersOf(prim).map((carrier) => localMatrix(carrier, time));
  return checked(prim, productOf(prim.stage.toMetres, ...locals.reverse()));
}

/** Where a world matrix puts a thing that is itself in metres with Y up, such as an agent. */
export function asPlacement(prim: Prim, world: Float64Array): Float64Array {
  return checked(prim, productOf(world, prim.stage.fromMetres));
}

export function checked<Values extends Float64Array | Vec3>(prim: Prim, values: Values): Values {
  if (values.every((value) => Number.isFinite(Math.fround(value)))) return values;
  throw prim.fault("is too large or too far away to compute with. Look for a stray scale or position.");
}
