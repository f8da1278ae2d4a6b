import type { Vec3 } from "./vector.ts";

// The sRGB transfer function (IEC 61966-2-1), on values from 0 to 1.

export function srgbToLinear(value: number): number {
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

export function linearToSrgb(value: number): number {
  return value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055;
}

/** From sRGB, written as `#rrggbb`. */
export function hexToLinear(hex: string): Vec3 {
  const channel = (at: number) => srgbToLinear(Number.parseInt(hex.slice(at, at + 2), 16) / 255);
  return [channel(1), channel(3), channel(5)];
}
