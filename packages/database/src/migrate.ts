import { randomUUID } from "node:crypto";
import { sha256 } from "@crowdfarm/common";
import type pg from "pg";

export interface Migration {
  name: string;
  sql: string;
}

/** Prisma Migrate's own lock and table, so that its commands and this runner agree. */
const LOCK = 72707369;
const HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/** Applies the migrations that the database lacks, all or none. Any number of processes may do so at once. */
export async function migrate(pool: pg.Pool, migrations: readonly Migration[]): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${LOCK}); ${HISTORY}`);
    for (const { name, sql } of await pendingMigrations(client, migrations)) {
      await client.query(sql);
      await client.query(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, clock_timestamp(), 1)`,
        [randomUUID(), sha256(sql), name],
      );
    }
    await client.query("COMMIT");
  } catch (error) {
    await client.query("ROLLBACK").catch(() => {});
    throw error;
  } finally {
    client.release();
  }
}

export async function pendingMigrations(client: pg.Pool | pg.PoolClient, migrations: readonly Migration[]) {
  const { rows: applied } = await client.query<{ name: string; checksum: string }>(
    `SELECT migration_name AS name, checksum FROM _prisma_migrations
     WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL`,
  );
  for (const { name, checksum } of applied) checkKnown(name, checksum, migrations);
  return migrations.filter(({ name }) => !applied.some((row) => row.name === name));
}

function checkKnown(name: string, checksum: string, migrations: readonly Migration[]): void {
  const known = migrations.find((migration) => migration.name === name);
  if (!known) {
    throw new Error(`The database is from a newer release of crowdfarm: it has migration ${name}. Upgrade crowdfarm.`);
  }
  if (sha256(known.sql) !== checksum) {
    throw new Error(
      `The database is from another build of crowdfarm: its migration ${name} differs. Use that build, or a new database.`,
    );
  }
}
