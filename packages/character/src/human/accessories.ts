import { lerp, type Vec3 } from "@crowdfarm/geometry";
import type { Figure } from "./figure.ts";
import { around, depthAt, ellipsoid, grown, loft, mapRings, paired, type Section, type Shape } from "./loft.ts";
import { type Surface, surfaceOf } from "./materials.ts";
import { trunkLayers } from "./outfit.ts";
import { TRUNK_SQUARENESS, type Trunk } from "./trunk.ts";
import { easeOf, layersAt } from "./tube.ts";

type Place = [x: number, y: number];

/** Lays things over the dressed trunk, with its weights. */
class Fitter {
  readonly figure: Figure;
  readonly trunk: Trunk;
  readonly #ease: number;

  constructor(figure: Figure, trunk: Trunk) {
    const { chest } = figure.body;
    this.figure = figure;
    this.trunk = trunk;
    this.#ease = Math.max(...layersAt(trunkLayers(figure), chest).map((layer) => easeOf(layer, chest)));
  }

  /** `facing` is 1 for the front and -1 for the back. */
  depth([x, y]: Place, facing: number, lift = 0): number {
    return depthAt(grown(this.trunk.sectionAt(y), this.#ease + lift), x, facing, TRUNK_SQUARENESS);
  }

  shape(surface: Surface, rings: Vec3[][]): Shape {
    return { surface, rings, weightsAt: this.trunk.weightsAt };
  }

  /** The rings of a band that runs upwards between two places. */
  band(from: Place, to: Place, facing: number, halfWidth: number, lift: number, steps: number): Vec3[][] {
    return Array.from({ length: steps + 1 }, (_, step) => {
      const [x, y] = [0, 1].map((axis) => lerp(from[axis], to[axis], step / steps));
      const corner = (side: number, out: number): Vec3 => {
        const across = x + side * facing * halfWidth;
        return [across, y + out / 2, this.depth([across, y], facing, out)];
      };
      return [corner(-1, lift), corner(1, lift), corner(1, -0.012), corner(-1, -0.012)];
    });
  }

  /** From a place in front, over the left shoulder, to the same place behind. */
  strap(surface: Surface, end: Place): Shape[] {
    const { body, level } = this.figure;
    const top: Place = [body.shoulderSpan * 0.6, lerp(body.shoulder, body.neck, 0.92)];
    const bend: Place = [lerp(end[0], top[0], 0.85), body.shoulder - 0.02];
    const steps = [5, 3][level];
    return [1, -1].map((facing) => {
      const part = (from: Place, to: Place) => this.band(from, to, facing, 0.017, 0.007, steps);
      return this.shape(surface, [...part(end, bend), ...part(bend, top).slice(1)]);
    });
  }

  /** A rounded box. */
  pouch([x, y, z]: Vec3, [width, height, depth]: Vec3): Vec3[][] {
    const { level } = this.figure;
    const rows = level < 2 ? [-1, -0.96, -0.7, 0.5, 0.9, 1] : [-1, -0.99, 0.9, 1];
    const girths = level < 2 ? [0, 0.8, 1, 0.95, 0.7, 0] : [0, 1.1, 1, 0];
    const sections = rows.map((row, i): Section => grown([y + row * height, width, depth, depth, x, z], 0, girths[i]));
    return loft(sections, [12, 8, 6, 4][level], 3.5);
  }
}

/** What is worn over the clothes, below the head. */
export function accessoryShapes(figure: Figure, trunk: Trunk): Shape[] {
  const fitter = new Fitter(figure, trunk);
  return [...scarf(fitter), ...hood(fitter), ...bag(fitter)];
}

function scarf(fitter: Fitter): Shape[] {
  const { recipe, body, level } = fitter.figure;
  if (recipe.scarf === "none") return [];
  const surface = surfaceOf(recipe, "scarf");
  // A torus about the neck, which sags at the front.
  const turns = around([8, 4, 3, 3][level], (turn) => {
    const radius = body.neckRadius + 0.02 + 0.024 * Math.cos(turn);
    return [body.neck + 0.008 + 0.032 * Math.sin(turn), radius * 1.05, radius * 1.1, radius] satisfies Section;
  });
  const wrap = mapRings(loft([...turns, turns[0]], [14, 9, 6, 4][level]), ([x, y, z]) => [x, y - 0.28 * z - 0.01, z]);
  if (level === 3) return [fitter.shape(surface, wrap)];
  const steps = [8, 6, 3][level];
  const end = fitter.band([0.06, body.waist + 0.05], [0.02, body.neck - 0.035], 1, 0.038, 0.016, steps);
  if (recipe.scarf === "plain" || level === 2) return [wrap, end].map((rings) => fitter.shape(surface, rings));
  const lengths = end.slice(1).map((ring, i) => fitter.shape(i % 2 ? "white" : surface, [end[i], ring]));
  return [fitter.shape(surface, wrap), ...lengths];
}

function hood(fitter: Fitter): Shape[] {
  const { recipe, body, level } = fitter.figure;
  if (recipe.top !== "hoodie" || level === 3) return [];
  const centre: Vec3 = [0, body.neck - 0.035, fitter.depth([0, body.neck - 0.03], -1) + 0.005];
  const rings = ellipsoid(centre, [body.neckRadius + 0.05, 0.06, 0.045], [12, 6, 4][level]);
  return [
    fitter.shape(
      "shirt",
      mapRings(rings, ([x, y, z]) => [x, y + 1.2 * x * x, z + 3.5 * x * x]),
    ),
  ];
}

function bag(fitter: Fitter): Shape[] {
  const { recipe, body, level } = fitter.figure;
  if (recipe.bag === "backpack") {
    const y = lerp(body.waist, body.chest, 0.65);
    const rings = fitter.pouch([0, y, fitter.depth([0, y], -1) - 0.05], [0.125, 0.18, 0.07]);
    const straps = level < 2 ? fitter.strap("accent", [body.chestWidth * 0.8, y - 0.04]).flatMap(paired) : [];
    return [{ surface: "accent", rings, weightsAt: () => [["Chest", 1]] }, ...straps];
  }
  if (recipe.bag === "none" || level === 3) return [];
  const place: Place = [-body.hipWidth * 0.55, body.hip + 0.08];
  const rings = fitter.pouch([...place, fitter.depth(place, 1) + 0.015], [0.085, 0.065, 0.035]);
  const straps = level < 2 ? fitter.strap("accent", [-body.waistWidth * 0.8, body.hip + 0.11]) : [];
  return [{ surface: "accent", rings, weightsAt: () => [["Hips", 1]] }, ...straps];
}
