import { quote } from "@crowdfarm/common";
import { RUN_STATES, type Run } from "@crowdfarm/farm";
import { type Caller, maySee, visibleShows } from "./caller.ts";
import { NotFoundError } from "./errors.ts";
import { type PageRequest, pageByName } from "./page.ts";
import type { Studio } from "./studio.ts";

/** The shots of one show whose latest runs are in one state. */
interface Tally {
  show: string;
  state: Run["state"];
  shots: number;
  approved: number;
  done: number;
  total: number;
  updatedAt: Date;
}

/** Leaves out a show that has no shot. */
async function describeShows({ db, farm }: Studio, shows: string[]) {
  const tallies = await db.$queryRaw<Tally[]>`
    SELECT shots.show, runs.state::text, count(*)::int AS shots, count(approved_run_id)::int AS approved,
      sum(done)::float8 AS done, sum(total)::float8 AS total, max(runs.updated_at) AS "updatedAt"
    FROM shots JOIN revisions ON shot_id = shots.id AND number = revision JOIN runs ON runs.id = run_id
    WHERE shots.show = ANY(${shows}::text[]) GROUP BY shots.show, runs.state`;
  const open = await db.job.groupBy({
    by: ["show", "state"],
    where: { show: { in: shows }, state: { in: ["waiting", "ready", "running"] } },
    _count: true,
  });
  const live = await db.run.findMany({
    where: { show: { in: shows }, state: { in: ["queued", "running"] } },
    select: { id: true, show: true },
  });
  const secondsLeft = await farm.secondsLeft(live.map(({ id }) => id));

  return shows.flatMap((show) => {
    const own = tallies.filter((tally) => tally.show === show);
    if (own.length === 0) return [];
    const sum = (key: "shots" | "approved" | "done" | "total") => own.reduce((total, tally) => total + tally[key], 0);
    const shotsIn = (state: string) => own.find((tally) => tally.state === state)?.shots ?? 0;
    const jobsIn = (state: string) => open.find((row) => row.show === show && row.state === state)?._count ?? 0;
    const etas = live.filter((run) => run.show === show).map(({ id }) => secondsLeft.get(id) ?? Number.NaN);
    const longest = Math.max(...etas);
    return {
      show,
      shots: sum("shots"),
      approvedShots: sum("approved"),
      shotsByState: Object.fromEntries(RUN_STATES.map((state) => [state, shotsIn(state)])) as Record<
        Run["state"],
        number
      >,
      progress: { done: sum("done"), total: sum("total"), fraction: sum("done") / sum("total") },
      jobs: { waiting: jobsIn("waiting"), ready: jobsIn("ready"), running: jobsIn("running") },
      etaSeconds: Number.isFinite(longest) ? longest : null,
      updatedAt: new Date(Math.max(...own.map(({ updatedAt }) => updatedAt.getTime()))),
    };
  });
}

export async function getShow(studio: Studio, caller: Caller, show: string) {
  const [summary] = maySee(caller, show) ? await describeShows(studio, [show]) : [];
  if (!summary) throw new NotFoundError(`There is no show ${quote(show)}.`);
  return summary;
}

/** In order of name. */
export async function listShows(studio: Studio, caller: Caller, page: PageRequest) {
  const rows = await studio.db.shot.groupBy({ by: ["show"], where: { show: visibleShows(caller) } });
  const names = rows.map(({ show }) => show);
  const { items, next } = pageByName(names, page, (name) => name);
  return { items: await describeShows(studio, items), next };
}
