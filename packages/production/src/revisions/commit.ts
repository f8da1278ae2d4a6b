import { canonicalJson } from "@crowdfarm/common";
import type { FarmTransaction } from "@crowdfarm/farm";
import type { Sources } from "@crowdfarm/spec/api";
import { record } from "../audit.ts";
import type { Caller } from "../caller.ts";
import { metaTerms } from "../meta.ts";
import { useTerm } from "../repository/entries.ts";
import { type Planned, planner } from "./drafts.ts";
import { readHeads } from "./heads.ts";

function usesOf({ rig, assets }: Sources): string[] {
  return [...(rig ? [useTerm("rig", rig.name)] : []), ...assets.map(({ name }) => useTerm("asset", name))];
}

/** Makes one show's revisions and their runs, in a number of queries that does not grow with theirs. Returns the runs' ids. */
export async function commitDrafts(
  tx: FarmTransaction,
  caller: Caller,
  show: string,
  drafts: Planned[],
  batchId?: string,
) {
  const { db } = tx;
  const nameOf = ({ checked }: Planned) => checked.shot.shot;
  const planned = drafts.map(planner(await readHeads(db, show, drafts.map(nameOf))));
  const superseded = await olderRuns(
    tx,
    show,
    planned.filter(({ supersede, wedge }) => supersede && !wedge).map(nameOf),
  );
  const runs = await tx.submitAll(
    planned.map(({ graph, priority, checked }) => ({
      graph,
      priority: priority ?? checked.shot.farm.priority,
      user: caller.user,
    })),
  );
  await tx.supersede(superseded.map(({ runId }) => runId));

  const filterable = ({ checked: { shot } }: Planned) => ({
    sequence: shot.sequence ?? null,
    metaTerms: metaTerms(shot.meta ?? {}),
  });
  const heads = planned
    .filter(({ wedge }) => !wedge)
    .map((draft) => ({
      name: nameOf(draft),
      revision: draft.number,
      uses: usesOf(draft.sources),
      ...filterable(draft),
    }));
  await db.$executeRaw`
    INSERT INTO shots (show, name, revision, sequence, meta_terms, uses)
    SELECT ${show}, * FROM json_to_recordset(${JSON.stringify(heads)}::json)
      AS head (name text, revision int, sequence text, "metaTerms" text[], uses text[])
    ON CONFLICT (show, name) DO UPDATE
    SET revision = excluded.revision, sequence = excluded.sequence, meta_terms = excluded.meta_terms, uses = excluded.uses`;
  const shots = await db.shot.findMany({
    where: { show, name: { in: planned.map(nameOf) } },
    select: { id: true, name: true },
  });
  const shotIds = new Map(shots.map(({ id, name }) => [name, id]));

  await db.revision.createMany({
    data: planned.map((draft, i) => {
      const { spec, resolved, sources, checked, number, forced, salts, wedge, idempotencyKey } = draft;
      return {
        ...{
          shotId: shotIds.get(nameOf(draft)) as number,
          number,
          runId: runs[i].id,
          show,
          idempotencyKey,
          batchId,
          forced,
        },
        ...filterable(draft),
        spec: JSON.stringify(spec),
        resolved: canonicalJson(resolved) === canonicalJson(spec) ? null : JSON.stringify(resolved),
        sources: JSON.stringify(sources),
        rig: sources.rig?.name,
        rigVersion: sources.rig?.version,
        wedge: wedge && JSON.stringify(wedge),
        meta: JSON.stringify(checked.shot.meta ?? {}),
        warnings: JSON.stringify(checked.warnings),
        salts: JSON.stringify(salts),
      };
    }),
  });
  await record(
    db,
    caller,
    ...planned.map((draft, i) => {
      const detail = {
        shot: nameOf(draft),
        revision: draft.number,
        priority: runs[i].priority,
        forced: draft.forced,
        batch: batchId,
      };
      return { action: "submit", show, target: runs[i].id, detail };
    }),
    ...superseded.map(({ runId, number, shot }) => ({
      action: "supersede",
      show,
      target: runId,
      detail: { shot: shot.name, revision: number },
    })),
  );
  return runs.map(({ id }) => id);
}

/** The shots' unfinished runs, but for wedges, and for one that is only making a lost file again. */
async function olderRuns({ db }: FarmTransaction, show: string, shots: string[]) {
  if (shots.length === 0) return [];
  return db.revision.findMany({
    where: { shot: { show, name: { in: shots } }, wedge: null, run: { finishedAt: null, succeededBefore: false } },
    select: { runId: true, number: true, shot: { select: { name: true } } },
  });
}
