// Runs PGlite, which blocks its thread while it works. Plain JavaScript, because a thread has no TypeScript loader.
// It is sent a port for each connection, which then carries the PostgreSQL wire protocol; `null` closes the database.
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { brotliDecompressSync } from "node:zlib";
import { PGlite } from "@electric-sql/pglite";

/** PGlite has no autovacuum. A job takes about 20 protocol messages, and one transaction that writes. */
const VACUUM_AFTER = { messagesWhileOpen: 100_000, writesOnClose: 400 };

const OWN_TABLES = "pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'";

/** Sync, and a simple query. */
const END_OF_QUERY = Buffer.from("SQ");

const { directory, emptyCluster } = workerData;
const startParams = [...PGlite.defaultStartParams, "-c", "shared_buffers=32MB", "-c", "max_wal_size=64MB"];

if (emptyCluster) {
  // Built aside, so that a first start that is killed leaves no half-made database.
  const draft = `${directory}.new`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: 0o700 });
  let rest = brotliDecompressSync(Buffer.from(emptyCluster.base64, "base64"), { chunkSize: 2 ** 20 });
  for (const [name, length] of emptyCluster.files) {
    if (length === undefined) mkdirSync(path.join(draft, name));
    else writeFileSync(path.join(draft, name), rest.subarray(0, length));
    rest = rest.subarray(length);
  }
  renameSync(draft, directory);
}

const database = await PGlite.create({ dataDir: directory, startParams });
await database.exec("SET TIME ZONE 'UTC'");

let sinceVacuum = 0;
let previous = Promise.resolve();
function inTurn(step) {
  previous = previous.then(step);
}

parentPort.on("message", (port) => inTurn(() => (port === null ? close() : accept(port))));
parentPort.postMessage("ready");

/** There is one session, so a connection inherits whatever the last one left unfinished. */
async function accept(port) {
  if (database.isInTransaction()) await database.exec("ROLLBACK");
  port.on("message", (requests) => inTurn(() => answer(port, requests)));
}

async function answer(port, requests) {
  const pieces = [];
  // The pieces are views of memory that PGlite reuses.
  const onRawData = (piece) => pieces.push(piece.slice());
  for (const request of requests) await database.execProtocolRawStream(request, { onRawData });
  if (pieces.length > 0) port.postMessage(new Uint8Array(Buffer.concat(pieces)));
  sinceVacuum += requests.length;
  if (sinceVacuum > VACUUM_AFTER.messagesWhileOpen && END_OF_QUERY.includes(requests.at(-1)[0])) await vacuum();
}

async function vacuum() {
  if (database.isInTransaction()) return;
  sinceVacuum = 0;
  const { rows } = await database.query(`SELECT format('%I', relname) AS name FROM ${OWN_TABLES}`);
  await database.exec(`VACUUM (FREEZE, ANALYZE) ${rows.map(({ name }) => name).join(", ")}`);
}

async function close() {
  if (database.isInTransaction()) await database.exec("ROLLBACK");
  // Freezing sets a table's age to nothing, so it counts the writes since the last vacuum, over all sessions.
  const { rows } = await database.query(`SELECT max(age(relfrozenxid)) AS writes FROM ${OWN_TABLES}`);
  if (rows[0].writes > VACUUM_AFTER.writesOnClose) await vacuum();
  await database.close();
  process.exit(0);
}
