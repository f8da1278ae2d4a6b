import { type Database, Prisma } from "@crowdfarm/database";

/**
 * A time such that whatever a later read does not see will have an `updated_at` at or after it. Take it before reading.
 *
 * The clock will not do, since a change is stamped before it commits. But it is stamped after its transaction began, so
 * the start of the oldest open one will. PostgreSQL shows that only for sessions of one's own role. PGlite has one
 * session, and so no other transaction.
 */
export async function watermark(db: Database): Promise<Date> {
  const [[{ time }]] = await db.$prepared<[{ time: Date }]>(Prisma.sql`
    SELECT date_trunc('milliseconds', least(now(), min(xact_start))) AS time FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()
      -- A back-up stays open for long, and changes nothing.
      AND application_name <> 'pg_dump'`);
  return time;
}
