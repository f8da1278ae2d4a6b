// What a profile holds, as plain data. It is recorded beside a release's stored data, for later releases to find again.
import { buffer } from "node:stream/consumers";
import type { Client } from "@crowdfarm/client";
import { sha256 } from "@crowdfarm/common";
import { type DatabaseLocation, openDatabase } from "@crowdfarm/database";
import { openStore } from "@crowdfarm/storage";

/** By table, each in the order of its primary key. The database is migrated first. */
export async function rowsIn(location: DatabaseLocation): Promise<Record<string, unknown[]>> {
  const db = await openDatabase(location);
  try {
    const tables = await db.$queryRaw<{ name: string; key: string }[]>`
      SELECT conrelid::regclass::text AS name, substring(pg_get_constraintdef(oid) FROM '[(](.*)[)]') AS key
      FROM pg_constraint WHERE contype = 'p' AND connamespace = 'public'::regnamespace ORDER BY 1`;
    const rows: Record<string, unknown[]> = {};
    for (const { name, key } of tables.filter(({ name }) => name !== "_prisma_migrations")) {
      const found = await db.$queryRawUnsafe<unknown[]>(`SELECT * FROM ${name} ORDER BY ${key}`);
      rows[name] = JSON.parse(JSON.stringify(found, (_, value) => (typeof value === "bigint" ? Number(value) : value)));
    }
    return rows;
  } finally {
    await db.$disconnect();
  }
}

/** The hash of each blob's bytes. */
export async function blobsIn(storageUrl: string): Promise<string[]> {
  const store = await openStore(storageUrl);
  const hashes = [];
  for await (const { name } of store.list()) hashes.push(sha256(await store.read(name)));
  return hashes.sort();
}

/** What a service answers about all that it holds, with hashes for files. */
export async function answersOf(farm: Client, assets: string[]) {
  const each = <Item, Answer>(items: Item[], ask: (item: Item) => Promise<Answer>) => Promise.all(items.map(ask));
  const { items: runs } = await farm.runs({ limit: 1000 });
  return {
    runs: await each(runs, (run) => answersOfRun(farm, run)),
    assets: await each(assets, async (id) => {
      const { main, files } = await farm.assetFiles(id);
      const hashes = await each(files, async (file) => [file.path, sha256(await farm.assetFile(id, file.sha256))]);
      return { main, files: Object.fromEntries(hashes) };
    }),
    rigs: await each(await farm.rigs.list(), ({ name }) => farm.rigs.versions(name)),
    library: await each(await farm.library.list(), ({ name }) => farm.library.versions(name)),
    batches: await each((await farm.batches()).items, ({ id }) => farm.batchReport(id)),
    tokens: await farm.tokens(),
  };
}

async function answersOfRun(farm: Client, run: Awaited<ReturnType<Client["run"]>>) {
  const { id, show, shot, kind, revision, state, failure, collectedAt, approved } = run;
  const { spec } = await (kind === "catalog"
    ? farm.catalogs.revision(show, shot, revision)
    : farm.revision(show, shot, revision));
  const answers = { id, kind, show, shot, state, failure, collectedAt, approved, spec };
  if (state !== "succeeded" || collectedAt) return answers;

  const manifest = Buffer.from(await farm.manifest(id));
  const files: Record<string, string> = { "manifest.json": sha256(manifest) };
  for (const { path } of JSON.parse(manifest.toString()).files) files[path] = sha256(await buffer(farm.file(id, path)));
  if (kind === "catalog") return { ...answers, files, inventory: await farm.catalogs.inventory(id) };
  // These read what the stages keep for one another.
  const particles = String(await buffer(farm.export(id, { format: "particles", layer: "fans" })));
  return { ...answers, files, particles, agents: await farm.review.agents(id, 1), edits: await farm.review.edits(id) };
}
