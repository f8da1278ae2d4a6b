import type { Run, ShotStatus } from "@crowdfarm/spec/api";
import { newer } from "../api/newer.ts";

/** A shot's latest run. */
export interface ShotRow extends Run {
  /** The shot's latest run that succeeded, which has a picture. */
  pictured?: string;
}

export type ShotRows = ReadonlyMap<string, ShotRow>;

export function shotKey({ show, shot }: Pick<Run, "show" | "shot">): string {
  return `${show}\0${shot}`;
}

export function rowsOf(shots: ShotStatus[]): ShotRows {
  return new Map(shots.map((shot) => [shotKey(shot), { ...shot.latestRun, pictured: shot.latestSucceededRun?.id }]));
}

/** Runs may come in any order, and more than once. A wedge or an earlier revision does not stand for its shot. */
export function withRuns(rows: ShotRows, runs: Run[]): ShotRows {
  const next = new Map(rows);
  for (const run of runs) {
    const known = next.get(shotKey(run));
    if (run.wedge !== null || run.kind === "catalog") continue;
    const picture = run.state === "succeeded" ? run.id : undefined;
    if (known && known.revision > run.revision) {
      next.set(shotKey(run), { ...known, pictured: known.pictured ?? picture });
    } else {
      const latest = known?.id === run.id ? newer<Run>(known, run) : run;
      next.set(shotKey(run), { ...latest, pictured: picture ?? known?.pictured });
    }
  }
  return next;
}
