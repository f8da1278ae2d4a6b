import { stringify } from "csv-stringify/sync";
import type { Review } from "./review.ts";

const FIGURES = ["agents", "prototypes", "bytes"] as const;

const COLUMNS = [
  ...["show", "shot", "revision", "state", "wedge", "frame", "pictureChange"],
  ...FIGURES.flatMap((figure) => [`${figure}Before`, `${figure}After`]),
  ...["run", "runBefore", "staleEdits", "warnings", "note"],
];

/** A row for every shot, also those that got no run. Text that a spreadsheet would take for a formula gets a leading `'`. */
export function reportCsv({ shots, failures, skipped }: Review): string {
  const rows = [
    ...shots.map(({ before, after, ...shot }) => ({
      ...shot,
      ...Object.fromEntries(
        FIGURES.flatMap((figure) => [
          [`${figure}Before`, before?.[figure]],
          [`${figure}After`, after?.[figure]],
        ]),
      ),
      warnings: shot.warnings.join("\n"),
      runBefore: before?.run,
      note: failures.flatMap(({ run, job, error }) => (run === shot.run ? `${job}: ${error}` : []))[0],
    })),
    ...failures.flatMap(({ show, shot, source, run, error }) =>
      run === null ? { show, shot, state: "refused", note: source ? `${source}: ${error}` : error } : [],
    ),
    ...skipped.map(({ show, shot, reason }) => ({ show, shot, state: "skipped", note: reason })),
  ];
  // Without the mark, Excel misreads accents. A negative frame is no formula.
  const number = (value: number) => ({ value: String(value), escape_formulas: false });
  return stringify(rows, {
    header: true,
    columns: COLUMNS,
    bom: true,
    escape_formulas: true,
    quoted_string: true,
    cast: { number },
  });
}
