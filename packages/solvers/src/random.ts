import { lerp } from "@crowdfarm/geometry";
import type { Spread } from "./fields.ts";

export function drawFrom(spread: Spread, unit: number): number {
  return typeof spread === "number" ? spread : lerp(spread[0], spread[1], unit);
}

/** The index of the choice that a number from 0 up to 1 falls on, or -1 if there are none. */
export function drawWeighted(choices: readonly { weight: number }[], unit: number): number {
  let rest = unit * choices.reduce((sum, { weight }) => sum + weight, 0);
  for (let i = 0; i < choices.length - 1; i++) {
    rest -= choices[i].weight;
    if (rest < 0) return i;
  }
  return choices.length - 1;
}
