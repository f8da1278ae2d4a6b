import { differences } from "@crowdfarm/spec";
import type { Studio } from "../studio.ts";
import type { Planned } from "./drafts.ts";

/** What committing the drafts would do, against each shot's latest revision. Writes nothing. */
export async function describePlans({ db, farm }: Studio, drafts: Planned[]) {
  const jobs = await farm.preview(drafts.map(({ graph, head }) => ({ graph, after: head.runId })));
  const rows = await db.revision.findMany({
    where: { runId: { in: drafts.flatMap(({ head }) => head.runId ?? []) } },
    select: { runId: true, spec: true, resolved: true },
  });
  const before = new Map(rows.map(({ runId, spec, resolved }) => [runId, resolved ?? spec]));
  return drafts.map(({ checked: { shot, warnings }, number, sources, wedge = null, resolved, head }, i) => {
    const earlier = before.get(head.runId ?? "");
    const changes = earlier === undefined ? [] : differences(JSON.parse(earlier), resolved);
    return { show: shot.show, shot: shot.shot, revision: number, ...sources, wedge, changes, jobs: jobs[i], warnings };
  });
}
