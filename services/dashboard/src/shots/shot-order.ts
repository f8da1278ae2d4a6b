import type { Run } from "@crowdfarm/spec/api";
import type { Sort } from "../ui/data-table.tsx";
import { versionName } from "../ui/format.ts";

/** What most needs a look comes first. */
export const STATES: Run["state"][] = ["failed", "running", "queued", "paused", "cancelled", "superseded", "succeeded"];

/** So that sq2 comes before sq10. */
export const byName = new Intl.Collator("en", { numeric: true }).compare;

const ORDERS = new Map<string, (a: Run, b: Run) => number>([
  ["state", (a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state)],
  ["progress", (a, b) => a.progress.fraction - b.progress.fraction],
  ["eta", (a, b) => (a.etaSeconds ?? Number.MAX_VALUE) - (b.etaSeconds ?? Number.MAX_VALUE)],
  ["rig", (a, b) => byName(versionName(a.rig), versionName(b.rig))],
  ["user", (a, b) => byName(a.user ?? "", b.user ?? "")],
  ["updated", (a, b) => Date.parse(a.updatedAt) - Date.parse(b.updatedAt)],
]);

/** Ties, and any other column, go by show and name. */
export function sorted<Row extends Run>(rows: Iterable<Row>, { by, isDescending }: Sort): Row[] {
  const named = [...rows].sort((a, b) => (a.show === b.show ? byName(a.shot, b.shot) : byName(a.show, b.show)));
  const order = ORDERS.get(by);
  if (!order) return isDescending ? named.reverse() : named;
  return named.sort((a, b) => (isDescending ? order(b, a) : order(a, b)));
}
