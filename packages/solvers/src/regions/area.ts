import type { Area } from "../shapes.ts";
import type { SolverInput } from "../solver.ts";
import { bandRegion } from "./band.ts";
import { groundRegion } from "./ground.ts";
import { type Region, shapeRegion } from "./shape.ts";

/** What an area's shape, band and ground have in common, less what it excludes. */
export function areaRegion(
  area: Area,
  { setPiece, curves }: Pick<SolverInput<unknown>, "setPiece" | "curves">,
): Region {
  const ground = area.ground === undefined ? undefined : groundRegion(setPiece(area.ground));
  const band = area.along === undefined ? undefined : bandRegion(curves(area.along), area.width ?? 0);
  const required = [band, shapeRegion(area), ground].filter((region) => region !== undefined);
  const excluded = area.exclude.flatMap((shape) => shapeRegion(shape) ?? []);
  const corner = (pick: (...values: number[]) => number, end: "low" | "high"): [number, number] => [
    pick(...required.map((region) => region[end][0])),
    pick(...required.map((region) => region[end][1])),
  ];
  return {
    low: corner(Math.max, "low"),
    high: corner(Math.min, "high"),
    heightAt(x, z) {
      const covers = (region: Region) => !Number.isNaN(region.heightAt(x, z));
      return required.every((region) => region === ground || covers(region)) && !excluded.some(covers)
        ? (ground ?? required[0]).heightAt(x, z)
        : Number.NaN;
    },
  };
}
