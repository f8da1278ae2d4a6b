import { callService } from "../connection.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { table } from "../terminal/words.ts";

export async function catalogs({ show, json }: { show?: string; json?: boolean }): Promise<void> {
  const items = await callService((client) => client.catalogs.list(show));
  if (json) return printJson({ items, next: null });
  if (items.length === 0) return note('There are no catalogs. "crowdfarm run catalog.yaml --out DIR" builds one.');
  const rows = items.map(({ show, catalog, characters, clips, latestRun: { revision, state, id } }) => [
    ...[show, catalog, revision],
    ...[characters, clips, state, id],
  ]);
  print(...table([["show", "catalog", "revision", "characters", "clips", "state", "run"], ...rows]));
}
