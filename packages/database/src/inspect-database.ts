import { MIGRATIONS } from "./generated/migrations.ts";
import { pendingMigrations } from "./migrate.ts";
import { type DatabaseLocation, openPool } from "./open-database.ts";

/** Connects and changes nothing. Throws, as opening it would, for a database of another release. */
export async function inspectDatabase(location: DatabaseLocation) {
  const pool = await openPool(location);
  try {
    const { rows } = await pool.query<{ version: string; hasHistory: boolean; mayMigrate: boolean | null }>(
      `SELECT split_part(current_setting('server_version'), ' ', 1) AS version,
        to_regclass('_prisma_migrations') IS NOT NULL AS "hasHistory",
        has_schema_privilege(current_schema(), 'CREATE') AS "mayMigrate"`,
    );
    const [{ version, hasHistory, mayMigrate }] = rows;
    const pending = hasHistory ? await pendingMigrations(pool, MIGRATIONS) : MIGRATIONS;
    return { version, mayMigrate: mayMigrate === true, pending: pending.map(({ name }) => name) };
  } finally {
    await pool.end();
  }
}
