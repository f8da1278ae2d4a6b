import { ROTATION, SCALE, TRANSFORM } from "@crowdfarm/geometry";
import { type Attribute, type Sample, valueOrSamples } from "./layer.ts";

export function xformOps(transforms: Sample<number[]>[]): Attribute[] {
  const op = (name: string, type: string, from: number, to: number) => ({
    name: `xformOp:${name}`,
    type,
    ...valueOrSamples(transforms.map(([time, transform]) => [time, transform.slice(from, to)])),
  });
  const ops = [
    op("translate", "double3", 0, ROTATION),
    op("orient", "quatd", ROTATION, SCALE),
    op("scale", "double3", SCALE, TRANSFORM),
  ];
  return [...ops, { name: "xformOpOrder", type: "token[]", uniform: true, value: ops.map(({ name }) => name) }];
}
