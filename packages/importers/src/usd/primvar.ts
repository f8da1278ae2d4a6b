import { quote } from "@crowdfarm/common";
import { EARLIEST } from "./attribute.ts";
import { firstNumber, firstWord } from "./file/layer.ts";
import type { Prim } from "./prim.ts";

/** How many values each interpolation needs. */
export interface Counts {
  points: number;
  faces: number;
  corners: number;
}

export interface Primvar<Values> {
  values: Values;
  /** How many of the type's elements each place has. */
  elementSize: number;
  /** What it has a value for each of. Undefined when it is constant. */
  per: keyof Counts | undefined;
  /** Which of the type's elements stands at a place. */
  elementAt(place: number, within?: number): number;
}

const INTERPOLATIONS = new Map<string | undefined, keyof Counts>([
  ["uniform", "faces"],
  ["vertex", "points"],
  ["varying", "points"],
  ["faceVarying", "corners"],
]);

function interpolationOf(prim: Prim, attribute: string): keyof Counts | undefined {
  const usual = attribute === "normals" ? "vertex" : "constant";
  return INTERPOLATIONS.get(firstWord(prim.propertyMetadata(attribute, "interpolation")) ?? usual);
}

/** The prim that gives `prim` a primvar: itself, or the nearest above it, if that one's is constant. */
export function ownerOf(prim: Prim, attribute: string): Prim | undefined {
  const owner = prim.lineage.find((own) => own.attribute(attribute));
  return owner && (owner === prim || !interpolationOf(owner, attribute)) ? owner : undefined;
}

/** A primvar of numbers, by the whole name of its attribute. */
export function numericPrimvar(prim: Prim, attribute: string, width: number, counts: Counts, time = EARLIEST) {
  const owner = ownerOf(prim, attribute);
  const values = owner?.numbers(attribute, width, time);
  return owner && values && laidOut(owner, attribute, values, width, counts, time);
}

/** One that is too short is left out with a warning, as a renderer leaves it. */
export function laidOut<Values extends ArrayLike<unknown>>(
  prim: Prim,
  attribute: string,
  values: Values,
  width: number,
  counts: Counts,
  time: number,
): Primvar<Values> | undefined {
  if (values.length === 0) return undefined;
  const per = interpolationOf(prim, attribute);
  const elementSize = Math.max(1, Math.floor(firstNumber(prim.propertyMetadata(attribute, "elementSize")) || 1));
  const stored = Math.floor(values.length / width / elementSize);
  const indices = prim.numbers(`${attribute}:indices`, 1, time);
  const fits = (indices?.length ?? stored) >= (per ? counts[per] : 1);
  if (!fits || indices?.some((index) => !Number.isInteger(index) || index < 0 || index >= stored)) {
    prim.warn(`Its ${quote(attribute)} has too few values, and is not read.`);
    return undefined;
  }
  const elementAt = (place: number, within = 0) =>
    (indices?.[per ? place : 0] ?? (per ? place : 0)) * elementSize + within;
  return { values, elementSize, per, elementAt };
}
