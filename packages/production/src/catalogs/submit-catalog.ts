import { canonicalJson, isRecord, quote } from "@crowdfarm/common";
import type { Transaction } from "@crowdfarm/database";
import { keyGraph } from "@crowdfarm/farm";
import { CATALOG_STAGES, checkCatalog, differences, SpecError, showOf } from "@crowdfarm/spec";
import { planCatalog, type Salts } from "@crowdfarm/stages";
import { record } from "../audit.ts";
import { type Caller, checkShow } from "../caller.ts";
import { StaleRevisionError } from "../errors.ts";
import { Resolver } from "../resolver.ts";
import { checkStages, onLatest } from "../revisions/drafts.ts";
import { keyInUse, type Submission } from "../revisions/submit.ts";
import { getRun } from "../runs.ts";
import type { Studio } from "../studio.ts";

type CatalogSubmission = Omit<Submission, "basedOn">;
type Draft = Awaited<ReturnType<typeof draftOf>>;

function headOf(db: Transaction, show: string, name: string) {
  return db.catalogRevision.findFirst({ where: { show, name }, orderBy: { number: "desc" } });
}

/** Checks and plans outside the show's lock. Salts are inherited and named as a shot's are. */
async function draftOf(studio: Studio, caller: Caller, { spec, force }: CatalogSubmission) {
  if (!isRecord(spec))
    throw new SpecError([{ field: "", message: "a catalog is a mapping of show, catalog, characters and clips" }]);
  const named = showOf(spec);
  // Before anything is looked up, since the faults of a spec tell which assets a show has.
  if (named !== undefined) checkShow(caller, named);
  const forced = checkStages(force, "force", CATALOG_STAGES);
  const resolved = structuredClone(spec);
  const { assets, summaries, faults } = await new Resolver(studio).resolveAssets(resolved, named);
  const checked = checkCatalog(resolved, summaries, faults);
  const { show, catalog: name } = checked.catalog;
  const head = await headOf(studio.db, show, name);
  const number = (head?.number ?? 0) + 1;
  const salts: Salts = JSON.parse(head?.salts ?? "{}");
  for (const stage of forced) salts[stage] = `catalog/${name}@${number}`;
  const graph = keyGraph(show, planCatalog(checked, salts));
  return { ...checked, show, name, number, spec, resolved, assets, head, forced, salts, graph };
}

/** What submitting would do. Writes nothing. */
export async function planCatalogSubmission(studio: Studio, caller: Caller, submission: CatalogSubmission) {
  const { show, name, number, resolved, assets, head, graph, warnings } = await draftOf(studio, caller, submission);
  const [jobs] = await studio.farm.preview([{ graph, after: head?.runId }]);
  const changes = head ? differences(JSON.parse(head.resolved), resolved) : [];
  return { show, shot: name, revision: number, rig: null, assets, wedge: null, changes, jobs, warnings };
}

/** The id of the run that the same submission made before. */
async function findRepeat(db: Transaction, { show, spec, forced }: Draft, idempotencyKey: string | undefined) {
  if (idempotencyKey === undefined) return undefined;
  const earlier = await db.catalogRevision.findUnique({ where: { show_idempotencyKey: { show, idempotencyKey } } });
  if (earlier && canonicalJson([JSON.parse(earlier.spec), earlier.forced]) !== canonicalJson([spec, forced]))
    throw keyInUse(idempotencyKey);
  return earlier?.runId;
}

function commit({ farm }: Studio, caller: Caller, draft: Draft, options: CatalogSubmission): Promise<string> {
  const { show, name, number, catalog, graph, forced } = draft;
  const { idempotencyKey, supersede, priority = catalog.farm.priority } = options;
  return farm.transaction(show, async (tx) => {
    const { db } = tx;
    const repeated = await findRepeat(db, draft, idempotencyKey);
    if (repeated) return repeated;
    if ((await headOf(db, show, name))?.number !== draft.head?.number)
      throw new StaleRevisionError(`The catalog ${quote(name)} has just changed. Post it again.`);
    const unfinished = { show, name, run: { finishedAt: null, succeededBefore: false } };
    const select = { runId: true, number: true };
    const older = supersede ? await db.catalogRevision.findMany({ where: unfinished, select }) : [];
    const [run] = await tx.submitAll([{ graph, priority, user: caller.user }]);
    await tx.supersede(older.map(({ runId }) => runId));
    await db.catalogRevision.create({
      data: {
        ...{ show, name, number, forced, idempotencyKey, runId: run.id },
        spec: JSON.stringify(draft.spec),
        resolved: JSON.stringify(draft.resolved),
        characters: catalog.characters.length,
        clips: catalog.clips.length,
        warnings: JSON.stringify(draft.warnings),
        salts: JSON.stringify(draft.salts),
      },
    });
    const detail = { catalog: name, revision: number, priority: run.priority, forced };
    const ended = older.map(({ runId, number: revision }) => ({
      action: "supersede",
      show,
      target: runId,
      detail: { catalog: name, revision },
    }));
    await record(db, caller, { action: "submit", show, target: run.id, detail }, ...ended);
    return run.id;
  });
}

/** Makes the catalog's next revision and its run together, or neither. */
export async function submitCatalog(studio: Studio, caller: Caller, submission: CatalogSubmission) {
  const id = await onLatest(async () => commit(studio, caller, await draftOf(studio, caller, submission), submission));
  return getRun(studio, caller, id);
}
