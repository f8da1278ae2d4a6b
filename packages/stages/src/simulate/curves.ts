import { InputError, quote } from "@crowdfarm/common";
import type { JobContext } from "@crowdfarm/farm/graph";
import { importCurves } from "@crowdfarm/importers";
import type { Curve } from "@crowdfarm/solvers";
import { loadAsset } from "../assets.ts";
import type { SimulateParams } from "./plan.ts";

/** By the names that the spec gives them. */
export async function loadCurves(context: JobContext<SimulateParams>): Promise<Map<string, Curve[]>> {
  const curves = new Map<string, Curve[]>();
  for (const { name, points = [], asset, lines, closed } of context.params.curves) {
    if (asset === undefined) {
      curves.set(name, [{ name, points, closed }]);
      continue;
    }
    const files = await loadAsset(context, asset);
    const found = await importCurves(files, lines);
    const dot = found.find((line) => line.points.length < 2);
    if (found.length === 0 || dot) {
      const cause = dot ? `its line ${quote(dot.name)} has no length` : "it has no such lines";
      throw new InputError(
        `the curve ${quote(name)} cannot be read from ${quote(files.main)}: ${cause}. List its lines with \`crowdfarm inspect\``,
      );
    }
    curves.set(
      name,
      found.map((line) => ({ ...line, closed: closed || line.closed })),
    );
  }
  return curves;
}
