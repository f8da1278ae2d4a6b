import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { schemaSql } from "../../../scripts/database/schema-sql.mjs";
import { startPostgres } from "../../../scripts/servers/postgres.ts";
import { scratchFolder } from "../../../tests/support/cli.ts";
import { describeWith } from "../../../tests/support/needs.ts";
import { Prisma } from "./generated/client.ts";
import { MIGRATIONS } from "./generated/migrations.ts";
import { migrate } from "./migrate.ts";
import { openDatabase, openPool } from "./open-database.ts";

const scratch = scratchFolder();

async function catalogue(pool) {
  const { rows } = await pool.query(`
    SELECT concat_ws(' ', table_name, column_name, udt_name, datetime_precision, is_nullable, column_default) AS entry
    FROM information_schema.columns WHERE table_schema = 'public'
    UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
    UNION SELECT conrelid::regclass || ' ' || pg_get_constraintdef(oid)
    FROM pg_constraint WHERE connamespace = 'public'::regnamespace
    UNION SELECT enumtypid::regtype || ' ' || enumlabel FROM pg_enum
    ORDER BY 1`);
  return rows.map(({ entry }) => entry).filter((entry) => !entry.includes("_prisma_migrations"));
}

async function checkPrepared(location) {
  const db = await openDatabase(location);
  onTestFinished(() => db.$disconnect());
  const shows = ['é "{a,b}"\\', "NULL", ""];
  const add = Prisma.sql`INSERT INTO shares (show) SELECT unnest(${shows}::text[])`;
  const list = Prisma.sql`SELECT show FROM shares ORDER BY length(show) DESC`;
  const divide = (n) => Prisma.sql`SELECT 60 / ${n}::int AS quotient, ${new Date(5)}::timestamptz AS time`;
  await expect(db.$prepared(add, divide(0), list)).rejects.toThrow("zero");
  expect(await db.$prepared(list, add, divide(2), list)).toEqual([
    [],
    [],
    [{ quotient: 30, time: new Date(5) }],
    shows.map((show) => ({ show })),
  ]);
  expect(await db.$queryRaw`SELECT current_setting('enable_seqscan') AS scans`).toEqual([{ scans: "on" }]);
}

describe("PGlite", () => {
  it("runs prepared statements all or none", () => checkPrepared({ directory: path.join(scratch, "prepared") }));

  it("gets from the migrations exactly what the Prisma schema describes", async () => {
    const pool = await openPool({ directory: path.join(scratch, "drift") });
    onTestFinished(() => pool.end());
    const atFirstStart = await catalogue(pool);
    await pool.query("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    await pool.query(`BEGIN; ${await schemaSql()}`);
    const described = await catalogue(pool);
    await pool.query("ROLLBACK");
    await migrate(pool, MIGRATIONS);
    expect(described).toContain("run_state superseded");
    expect([await catalogue(pool), atFirstStart]).toEqual([described, described]);
  });

  it("vacuums after a busy session, having no autovacuum", async () => {
    const directory = path.join(scratch, "busy");
    const busy = await openPool({ directory });
    await busy.query("CREATE TABLE counter AS SELECT 0 AS value");
    for (let n = 0; n < 500; n++) await busy.query("UPDATE counter SET value = $1", [n]);
    await busy.end();
    const pool = await openPool({ directory });
    onTestFinished(() => pool.end());
    expect((await pool.query("SELECT reltuples FROM pg_class WHERE relname = 'counter'")).rows).toEqual([
      { reltuples: 1 },
    ]);
  });

  it("keeps its rows under a long path, after a first start that was cut short", async () => {
    const directory = path.join(scratch, "a long é path ".repeat(12).trim(), "database");
    mkdirSync(`${directory}.new`, { recursive: true });
    writeFileSync(path.join(`${directory}.new`, "PG_VERSION"), "");
    const first = await openDatabase({ directory });
    await first.run.create({ data: { id: "r", show: "s", state: "queued", priority: 1, done: 0, total: 1 } });
    await first.$disconnect();

    const db = await openDatabase({ directory });
    onTestFinished(() => db.$disconnect());
    expect(await db.run.count()).toBe(1);

    // One session serves all callers, so an error must not shift the answers that follow it.
    const divide = (n) => db.$queryRaw`SELECT 60 / ${n}::int AS quotient`;
    const divideInTransaction = (n) => db.$transaction((tx) => tx.$queryRaw`SELECT 60 / ${n}::int AS quotient`);
    const answers = await Promise.allSettled([0, 1, 0, 0, 2, 3].flatMap((n) => [divide(n), divideInTransaction(n)]));
    expect(answers.map(({ value }) => value?.[0].quotient ?? 0)).toEqual([0, 0, 60, 60, 0, 0, 0, 0, 30, 30, 20, 20]);
  });
});

describeWith(["postgres"], "PostgreSQL", () => {
  let server = null;
  let admin = null;
  beforeAll(async () => {
    server = await startPostgres(scratch);
    admin = await openPool(server);
  });
  afterAll(async () => {
    await admin?.end();
    await server?.stop();
  });

  async function newDatabase(name) {
    await admin.query(`CREATE DATABASE ${name}`);
    await admin.query(`ALTER DATABASE ${name} SET timezone = 'Asia/Tokyo'`);
    const url = server.url.replace(/postgres$/, name);
    const pool = await openPool({ url });
    onTestFinished(() => pool.end());
    return { url, pool };
  }

  it("is migrated once by many that start together", async () => {
    const { url, pool } = await newDatabase("together");
    const databases = await Promise.all(Array.from({ length: 6 }, () => openDatabase({ url })));
    await Promise.all(databases.map((db) => db.$disconnect()));
    expect((await pool.query("SELECT FROM _prisma_migrations")).rowCount).toBe(MIGRATIONS.length);
  });

  it("runs prepared statements all or none", async () => checkPrepared(await newDatabase("prepared")));

  it("gives true times on a server in another time zone", async () => {
    const db = await openDatabase(await newDatabase("zone"));
    onTestFinished(() => db.$disconnect());
    expect(await db.$queryRaw`SELECT to_timestamp(0) AS time`).toEqual([{ time: new Date(0) }]);
  });

  it("is refused when a newer release or another build has migrated it", async () => {
    const { url, pool } = await newDatabase("newer");
    await migrate(pool, [...MIGRATIONS, { name: "9999_future", sql: "CREATE TABLE future ()" }]);
    await expect(openDatabase({ url })).rejects.toThrow(/newer release.*9999_future/);
    await expect(migrate(pool, [...MIGRATIONS, { name: "9999_future", sql: "" }])).rejects.toThrow(/another build/);
  });

  it("is left as it was by a migration that fails", async () => {
    const { pool } = await newDatabase("broken");
    await expect(migrate(pool, [...MIGRATIONS, { name: "9999_broken", sql: "SELECT 1 / 0" }])).rejects.toThrow("zero");
    expect(await catalogue(pool)).toEqual([]);
  });

  it("says why it cannot connect, without the password", async () => {
    const error = await openDatabase({ url: server.url.replace("@", "wrong@") }).catch((thrown) => thrown);
    expect(error.message).toBe('Cannot connect to PostgreSQL: password authentication failed for user "crowdfarm"');
  });
});
