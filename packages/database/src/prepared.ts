// The path for statements that run for every job or every poll. Through Prisma each would be parsed and planned anew,
// and a transaction would take a round trip for every statement, and two more.

import pg from "pg";
import { Prisma } from "./generated/client.ts";

/**
 * A plan is kept while its tables grow, and a batch can multiply them at a stroke. So only look-ups by index are allowed,
 * which suit every size. Unlike a bitmap scan, they also mark the dead rows that they meet, for the next to skip.
 */
const KEEP_PLANS = Prisma.sql`
  SELECT WHERE num_nulls(set_config('plan_cache_mode', 'force_generic_plan', true), set_config('enable_seqscan', 'off', true),
    set_config('enable_bitmapscan', 'off', true), set_config('enable_hashjoin', 'off', true),
    set_config('enable_mergejoin', 'off', true)) > 0`;

/** By text. */
const names = new Map<string, string>();

/** The names that each connection has prepared. */
const preparedOn = new WeakMap<pg.Connection, Set<string>>();

/** What `pg` sends of the extended query protocol. Its own types are of an earlier release. */
interface Wire {
  close(message: { type: "S"; name: string }): void;
  parse(message: { name: string; text: string }): void;
  bind(message: { statement: string; values: (string | null)[] }): void;
  describe(message: { type: "P" }): void;
  execute(): void;
}

/** Runs statements as one transaction, in one round trip. Each sees what had been committed when it began. */
export async function runPrepared(pool: pg.Pool, statements: readonly Prisma.Sql[]): Promise<unknown[][]> {
  const bound = [KEEP_PLANS, ...statements].map(({ text, values }) => ({ text, values: values.map(encode) }));
  const client = await pool.connect();
  try {
    const results = await new Promise<pg.QueryResult[]>((resolve, reject) => {
      // It gathers several results as it does for a text of several statements.
      const query = new pg.Query("", (error, all) => (error ? reject(error) : resolve(all as never)));
      query.submit = (connection) => send(connection, bound);
      client.query(query);
    });
    client.release();
    return results.slice(1).map(({ rows }) => rows);
  } catch (error) {
    // There is no telling which of the statements it has prepared.
    client.release(true);
    throw error;
  }
}

function send(connection: pg.Connection, statements: { text: string; values: (string | null)[] }[]): void {
  const wire = connection as unknown as Wire;
  const prepared = preparedOn.get(connection) ?? new Set();
  preparedOn.set(connection, prepared);
  connection.stream.cork();
  for (const { text, values } of statements) {
    const name = names.get(text) ?? `crowdfarm_${names.size}`;
    if (!prepared.has(name)) {
      names.set(text, name);
      prepared.add(name);
      // PGlite's one session outlives its connections, and so do their statements.
      wire.close({ type: "S", name });
      wire.parse({ name, text });
    }
    wire.bind({ statement: name, values });
    wire.describe({ type: "P" });
    wire.execute();
  }
  // All that comes before it is one transaction.
  connection.sync();
  connection.stream.uncork();
}

/** In PostgreSQL's text format. */
function encode(value: unknown): string | null {
  if (value === null || value === undefined) return null;
  if (value instanceof Date) return value.toISOString();
  if (!Array.isArray(value)) return String(value);
  return `{${value.map((item) => `"${String(item).replace(/["\\]/g, "\\$&")}"`).join(",")}}`;
}
