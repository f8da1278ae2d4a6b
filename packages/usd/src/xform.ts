import { ROTATION, SCALE, TRANSFORM } from "@crowdfarm/geometry";
import { type Attribute, type Sample, valueOrSamples } from "./layer.ts";

export function xformOps(transforms: Sample<number[]>[]): Attribute[] {
  const op = (name: string, type: string, from: number, to: number) => ({
    name: `xformOp:${name}`,
    type,
    ...valueOrSamples(transforms.map(([time, transform]) => [time, transform.slice(from, to)])),
  });
  return ordered([
    op("translate", "double3", 0, ROTATION),
    op("orient", "quatd", ROTATION, SCALE),
    op("scale", "double3", SCALE, TRANSFORM),
  ]);
}

/** Some transform operations, outermost first, and their order. */
export function ordered(ops: Attribute[]): Attribute[] {
  if (ops.length === 0) return [];
  return [...ops, { name: "xformOpOrder", type: "token[]", uniform: true, value: ops.map(({ name }) => name) }];
}
