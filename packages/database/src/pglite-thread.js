// Runs PGlite, which blocks its thread while it works. Plain JavaScript, because a thread has no TypeScript loader.
// It is sent a port for each connection, which then carries the PostgreSQL wire protocol; `null` closes the database.
import { renameSync, rmSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { brotliDecompressSync } from "node:zlib";
import { PGlite } from "@electric-sql/pglite";

/** PGlite has no autovacuum. These count protocol messages, of which a job takes about 20. */
const VACUUM_AFTER = { onClose: 2_000, whileOpen: 100_000 };

/** Sync, and a simple query. */
const END_OF_QUERY = Buffer.from("SQ");

const { directory, emptyCluster } = workerData;
const startParams = [...PGlite.defaultStartParams, "-c", "shared_buffers=32MB", "-c", "max_wal_size=64MB"];

if (emptyCluster) {
  // Built aside, so that a first start that is killed leaves no half-made database.
  const draft = `${directory}.new`;
  rmSync(draft, { recursive: true, force: true });
  const loadDataDir = new Blob([brotliDecompressSync(Buffer.from(emptyCluster, "base64"))]);
  await (await PGlite.create({ dataDir: draft, loadDataDir, startParams })).close();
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
  if (sinceVacuum > VACUUM_AFTER.whileOpen && END_OF_QUERY.includes(requests.at(-1)[0])) await vacuum();
}

async function vacuum() {
  if (database.isInTransaction()) return;
  sinceVacuum = 0;
  const { rows } = await database.query(
    "SELECT format('%I', tablename) AS name FROM pg_tables WHERE schemaname = 'public'",
  );
  await database.exec(`VACUUM (ANALYZE) ${rows.map(({ name }) => name).join(", ")}`);
}

async function close() {
  if (sinceVacuum > VACUUM_AFTER.onClose) await vacuum();
  await database.close();
  process.exit(0);
}
