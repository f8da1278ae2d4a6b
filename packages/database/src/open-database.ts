import { setFlagsFromString } from "node:v8";
import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { type Prisma, PrismaClient } from "./generated/client.ts";
import { MIGRATIONS } from "./generated/migrations.ts";
import { migrate } from "./migrate.ts";
import { openPglite } from "./pglite-pool.ts";
import { openPostgres } from "./postgres-pool.ts";
import { runPrepared } from "./prepared.ts";

/** For each statement, its rows. */
export type RowsOf<Rows extends unknown[]> = { [Statement in keyof Rows]: Rows[Statement][] };

export type Database = PrismaClient & {
  /**
   * Runs statements as one transaction, in one round trip. Each text is planned once and kept, so there must be few, and
   * each must be a matter of look-ups by index. A `bigint` comes back as text.
   */
  $prepared<Rows extends unknown[]>(...statements: Prisma.Sql[]): Promise<RowsOf<Rows>>;
};

/** Holds a connection, and PGlite has only one: do nothing but SQL while it is open, and all of that through it. */
export type Transaction = Prisma.TransactionClient;

/** A PostgreSQL server, or a folder for PGlite, which the caller must keep to one process at a time. */
export type DatabaseLocation = { url: string } | { directory: string };

const TRANSACTION_LIMIT_MS = 120_000;

/**
 * PGlite and Prisma's query compiler are large WebAssembly modules. At V8's own threshold, a hundredth of this, it spends
 * seconds optimising code that runs only at start-up. What stays hot is still optimised.
 */
const OPTIMISE_WASM_AFTER = 200_000_000;

export async function openPool(location: DatabaseLocation): Promise<pg.Pool> {
  setFlagsFromString(`--wasm-tiering-budget=${OPTIMISE_WASM_AFTER}`);
  return "url" in location ? openPostgres(location.url) : openPglite(location.directory);
}

/** Connects, and brings the schema up to date. `$disconnect` closes all that this opens. */
export async function openDatabase(location: DatabaseLocation): Promise<Database> {
  const pool = await openPool(location);
  try {
    await migrate(pool, MIGRATIONS);
    const database = new PrismaClient({
      adapter: new PrismaPg(pool, { disposeExternalPool: true }),
      errorFormat: "minimal",
      transactionOptions: { maxWait: TRANSACTION_LIMIT_MS, timeout: TRANSACTION_LIMIT_MS },
    });
    await database.$connect();
    const $prepared = (...statements: Prisma.Sql[]) => runPrepared(pool, statements);
    return Object.assign(database, { $prepared }) as Database;
  } catch (error) {
    await pool.end();
    throw error;
  }
}
