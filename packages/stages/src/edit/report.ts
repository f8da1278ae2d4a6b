import { listed } from "@crowdfarm/common";
import type { PlaceReport } from "@crowdfarm/edits";

const MOST_NAMED = 5;

function named(items: (string | number)[]): string {
  return `${items.length === 1 ? "agent" : "agents"} ${listed(items, MOST_NAMED)}`;
}

/** Undefined when all is as it was. */
export function describeReport({ gone, moved }: PlaceReport, isPlaced: boolean): string | undefined {
  const distances = moved.map(({ id, metres }) => `${id} (${metres} m)`);
  const findings = [
    gone.length > 0 &&
      (isPlaced
        ? `this camera's crowd has no ${named(gone)}, which may be out of sight or gone`
        : `the simulation has no ${named(gone)}`),
    moved.length > 0 && `${named(distances)} ${moved.length === 1 ? "has" : "have"} moved in a new simulation`,
  ];
  return findings.filter(Boolean).join("; ") || undefined;
}
