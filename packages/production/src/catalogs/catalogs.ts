import { quote } from "@crowdfarm/common";
import { type Caller, maySee, visibleShows } from "../caller.ts";
import { NotFoundError } from "../errors.ts";
import { type PageRequest, pageByName } from "../page.ts";
import { getRun, pageOfRuns } from "../runs.ts";
import type { Studio } from "../studio.ts";

const keyOf = ({ show, name }: { show: string; name: string }) => `${show}\n${name}`;

/** In order of show, and then of name. */
export async function listCatalogs(studio: Studio, caller: Caller, { show, ...page }: PageRequest & { show?: string }) {
  const latest = (run = {}) =>
    studio.db.catalogRevision.findMany({
      where: { show: visibleShows(caller, show), run },
      select: { show: true, name: true, characters: true, clips: true, runId: true },
      orderBy: { number: "desc" },
      distinct: ["show", "name"],
    });
  const { items, next } = pageByName(await latest(), page, keyOf);
  const succeeded = await latest({ OR: [{ state: "succeeded" }, { succeededBefore: true }] });
  const succeededIds = new Map(succeeded.map((row) => [keyOf(row), row.runId]));
  const id = items.flatMap((row) => [row.runId, succeededIds.get(keyOf(row)) ?? row.runId]);
  const found = await pageOfRuns(studio, caller, { id, limit: id.length + 1 });
  const runs = new Map(found.items.map((run) => [run.id, run]));
  const described = items.flatMap(({ runId, ...row }) => {
    const { show, name: catalog, characters, clips } = row;
    const latestRun = runs.get(runId);
    const latestSucceededRun = runs.get(succeededIds.get(keyOf(row)) ?? "") ?? null;
    return latestRun ? { show, catalog, characters, clips, latestRun, latestSucceededRun } : [];
  });
  return { items: described, next };
}

export async function getCatalogRevision(
  studio: Studio,
  caller: Caller,
  { show, catalog, n: revision }: { show: string; catalog: string; n: number },
) {
  const where = { show, name: catalog, number: revision };
  const row = maySee(caller, show) && (await studio.db.catalogRevision.findFirst({ where }));
  if (!row) throw new NotFoundError(`${quote(show)} has no revision ${revision} of a catalog ${quote(catalog)}.`);
  const run = await getRun(studio, caller, row.runId);
  return { show, catalog, revision, spec: JSON.parse(row.spec), resolved: JSON.parse(row.resolved), run };
}
