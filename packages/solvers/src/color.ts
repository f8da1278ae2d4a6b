import { hexToLinear, type Vec3 } from "@crowdfarm/geometry";
import type { Color } from "./fields.ts";

/** A spec's colour in linear RGB. */
export function linearColor(color: Color): Vec3 {
  return typeof color === "string" ? hexToLinear(color) : color;
}
