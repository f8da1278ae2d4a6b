import { quote } from "@crowdfarm/common";
import type { AssetSummary } from "@crowdfarm/spec";
import { type AssetFiles, storeAsset } from "@crowdfarm/stages";
import { type Caller, checkShow, visibleShows } from "./caller.ts";
import { ForbiddenError, NotFoundError } from "./errors.ts";
import type { Studio } from "./studio.ts";

/** In place of a show, for an asset that every show may use. No show has this name. */
export const WHOLE_STUDIO = "";

export function ownerOf({ show }: { show: string }): string | null {
  return show === WHOLE_STUDIO ? null : show;
}

function describeAsset(row: { id: string; show: string; summary: string; createdAt: Date }) {
  const summary: AssetSummary = JSON.parse(row.summary);
  return { id: row.id, show: ownerOf(row), summary, createdAt: row.createdAt };
}

/** Ask before reading an upload. */
export function checkUploader(caller: Caller, show: string | undefined): void {
  if (show !== undefined) checkShow(caller, show);
  else if (caller.shows !== null) {
    throw new ForbiddenError("A token that is limited to shows cannot upload for the whole studio. Add ?show=NAME.");
  }
}

/** Files that cannot be read are refused before any of them is stored. */
export async function uploadAsset({ db, store, prober }: Studio, files: AssetFiles, show = WHOLE_STUDIO) {
  const summary = JSON.stringify(await prober.probe(files));
  const written = new Map<string, Uint8Array>();
  const id = await storeAsset(files, async (bytes) => {
    const blob = await store.write(bytes);
    written.set(blob.sha256, bytes);
    return blob;
  });
  const row = await db.asset.upsert({
    where: { id_show: { id, show } },
    create: { id, show, summary },
    update: { summary },
  });
  // On S3, gc can delete an unused blob just as it is written again, and no job could make this one anew.
  for (const [name, bytes] of written) if (!(await store.has(name))) await store.write(bytes);
  return describeAsset(row);
}

/** With a show, only if that show may use it. */
export async function getAsset({ db }: Studio, caller: Caller, id: string, show?: string) {
  const shows = visibleShows(caller, show);
  const row = await db.asset.findFirst({
    where: { id, show: shows && { in: [WHOLE_STUDIO, ...shows.in] } },
    orderBy: { show: "asc" },
  });
  if (row) return describeAsset(row);
  const scope = show === undefined ? "" : ` that the show ${quote(show)} may use`;
  throw new NotFoundError(`There is no asset ${quote(id)}${scope}. Upload it with POST /v1/assets.`);
}

/** The summaries of those of the assets that a show may use. */
export async function usableSummaries({ db }: Studio, ids: string[], show = WHOLE_STUDIO) {
  const rows = await db.asset.findMany({ where: { id: { in: ids }, show: { in: [WHOLE_STUDIO, show] } } });
  return new Map(rows.map((row) => [row.id, describeAsset(row).summary]));
}
