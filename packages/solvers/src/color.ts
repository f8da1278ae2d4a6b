import { srgbToLinear, type Vec3 } from "@crowdfarm/geometry";
import type { Color } from "./fields.ts";

/** A spec's colour in linear RGB. */
export function linearColor(color: Color): Vec3 {
  if (typeof color !== "string") return color;
  const channel = (at: number) => srgbToLinear(Number.parseInt(color.slice(at, at + 2), 16) / 255);
  return [channel(1), channel(3), channel(5)];
}
