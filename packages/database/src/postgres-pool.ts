import { InputError, messageOf } from "@crowdfarm/common";
import pg from "pg";

/**
 * Prisma reads every time stamp as UTC. A process that freezes in a transaction must not keep its locks for ever.
 * The statements are small, so compiling one costs more than running it.
 */
const SESSION = "SET TIME ZONE 'UTC'; SET idle_in_transaction_session_timeout = '10s'; SET jit = off";

export async function openPostgres(url: string): Promise<pg.Pool> {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new InputError("The database URL must look like postgresql://user:password@host:5432/database.");
  }
  const pool = new pg.Pool({
    connectionString: url,
    application_name: "crowdfarm",
    max: 10,
    connectionTimeoutMillis: 30_000,
    query_timeout: 120_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    onConnect: (client) => client.query(SESSION),
  });
  // A broken connection is dropped, and whoever is using it hears through the query that fails.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  try {
    await pool.query("SELECT 1");
  } catch (cause) {
    await pool.end();
    const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
    throw new Error(`Cannot connect to PostgreSQL: ${reason}`, { cause });
  }
  return pool;
}
