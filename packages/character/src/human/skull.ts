import { DEGREES, lerp, smoothstep, type Vec3 } from "@crowdfarm/geometry";
import { traitsOf } from "../recipe/traits.ts";
import { type Figure, keptAt, type Ranked } from "./figure.ts";
import { around, depthAt, mapRings, pointOn, profileOf, type Section, type Shape } from "./loft.ts";
import type { Surface } from "./materials.ts";
import { splineThrough } from "./spline.ts";

// The head is drawn in millimetres, up from the chin, and then scaled to the body's proportions.

export const SKULL_TOP = 224;
/** With short hair. */
export const DRAWN_HEIGHT = 238;
const DRAWN_WIDTH = 76;
const SQUARENESS = 2.25;
const SEGMENTS = [24, 14, 8, 6];
const CENTRE: Vec3 = [0, 130, -6];

const SECTIONS: Ranked<Section>[] = [
  [3, [0, 0, 0, 0, 0, 58]],
  [1, [3, 22, 24, 30, 0, 56]],
  [3, [16, 42, 50, 50, 0, 40]],
  [1, [36, 58, 72, 62, 0, 22]],
  [2, [60, 66, 86, 70, 0, 10]],
  [0, [86, 72, 92, 86, 0, 4]],
  [3, [112, 74, 90, 95, 0, 2]],
  [1, [138, 76, 93, 99, 0, 2]],
  [2, [166, 74, 89, 97, 0, 1]],
  [3, [192, 63, 74, 83, 0, 0]],
  [1, [213, 40, 46, 54, 0, -3]],
  [0, [221, 21, 24, 28, 0, -5]],
  [3, [SKULL_TOP, 0, 0, 0, 0, -6]],
];

/** A height for each angle from the front. */
export type Line = (angle: number) => number;

/** The same on both sides, through heights at degrees from the front. */
export function lineOf(heights: Record<number, number>): Line {
  const degrees = Object.keys(heights).map(Number);
  const values = Object.values(heights);
  const heightAt = splineThrough(degrees, values);
  return (angle) => heightAt(Math.min(angle, 2 * Math.PI - angle) / DEGREES);
}

export class Skull {
  readonly figure: Figure;
  /** Of the rings that the level has. */
  readonly heights: number[];
  readonly #sectionAt: (y: number) => Section;

  constructor(figure: Figure) {
    const { jaw } = traitsOf(figure.recipe);
    const sections = keptAt(0, SECTIONS).map(
      ([y, width, ...rest]): Section => [y, width * (1 + jaw * (1 - smoothstep(20, 120, y))), ...rest],
    );
    this.figure = figure;
    this.heights = keptAt(figure.level, SECTIONS).map(([y]) => y);
    this.#sectionAt = profileOf(sections);
  }

  /** `depth` is the distance out from the skin. */
  pointAt(y: number, angle: number, depth = 0): Vec3 {
    const point = pointOn(this.#sectionAt(y), angle, SQUARENESS);
    const growth = 1 + depth / Math.hypot(point[0], point[1] - CENTRE[1], point[2] - CENTRE[2]);
    return [point[0] * growth, lerp(CENTRE[1], y, growth), lerp(CENTRE[2], point[2], growth)];
  }

  ring(pointAt: (angle: number) => Vec3): Vec3[] {
    return around(SEGMENTS[this.figure.level], pointAt);
  }

  /** On the skin. */
  ringOn(line: Line): Vec3[] {
    return this.ring((angle) => this.pointAt(line(angle), angle));
  }

  /** Lays a feature, drawn on a plane at z = 0, over the curve of the face. */
  onFace(rings: Vec3[][]): Vec3[][] {
    return mapRings(rings, ([x, y, z]) => [x, y, z + depthAt(this.#sectionAt(y), x, 1, SQUARENESS)]);
  }

  /** From the drawing to the body. */
  place(rings: Vec3[][]): Vec3[][] {
    const { headWidth, crown, chin } = this.figure.body;
    const across = headWidth / DRAWN_WIDTH;
    const up = (crown - chin) / DRAWN_HEIGHT;
    return mapRings(rings, (point) => [point[0] * across, chin + point[1] * up, point[2] * up + 0.006]);
  }

  shape(surface: Surface, rings: Vec3[][]): Shape {
    return { surface, rings: this.place(rings), weightsAt: () => [["Head", 1]] };
  }
}
