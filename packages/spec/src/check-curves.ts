import { matchesPattern, quote } from "@crowdfarm/common";
import { checkPatterns } from "./check-names.ts";
import { type Checker, entries, validFields } from "./checker.ts";
import { curveSchema } from "./curve.ts";
import { fieldName } from "./faults.ts";

/** A layer, and a curve that it names. */
export interface CurveUse {
  layer: string;
  curve: string;
}

/** That each curve has some lines, and none of no length. `path` leads to the list. */
export function checkCurves(checker: Checker, path: PropertyKey[], list: unknown, uses: CurveUse[]): void {
  entries(list).forEach((spec, i) => {
    const field = (...rest: PropertyKey[]) => fieldName(...path, i, ...rest);
    const { name, points, asset, lines: patterns } = validFields(curveSchema.shape, spec);
    const user = uses.find(({ curve }) => curve === name);
    const noLength = `has no length${user ? `, so the layer ${quote(user.layer)} cannot use it` : ""}`;
    if (points?.every((point) => point.every((value, axis) => value === points[0][axis])))
      checker.fault(field("points"), `must not all be in one place: the curve ${noLength}`);
    const file = checker.asset(field("asset"), asset, "model");
    // An earlier upload's summary does not tell. Simulating then makes the same checks.
    const lines = file?.format === "builtin" ? [] : file?.lines;
    if (!file || !lines) return;
    if (lines.length === 0) {
      const advice =
        "Export its curves as USD. For OBJ, or glTF with loose edges, first convert them to meshes of edges";
      checker.fault(field("asset"), `${quote(file.file)} holds no lines. ${advice}`);
      return;
    }
    const known = lines.flatMap(({ names }) => names);
    checkPatterns(checker, (j) => field("lines", j), file, "line", patterns, known);
    for (const { names, length } of lines) {
      const j = (patterns ?? ["*"]).findIndex((pattern) => names.some((name) => matchesPattern(name, pattern)));
      if (j < 0 || length > 0) continue;
      const message = `the line ${quote(names[0])} of ${quote(file.file)} ${noLength}. Mend it, or leave it out with \`lines\``;
      checker.fault(patterns ? field("lines", j) : field("asset"), message);
    }
  });
}
