// Runs PGlite, which blocks its thread while it works. Plain JavaScript, because a thread has no TypeScript loader.
// It answers each message of the PostgreSQL wire protocol with the server's bytes; `null` closes the database.
import { renameSync, rmSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { brotliDecompressSync } from "node:zlib";
import { PGlite } from "@electric-sql/pglite";

/** Parse, Bind, Describe, Execute, Close and Flush. */
const AWAITS_SYNC = "PBDECH";
const READY_FOR_QUERY = "Z".charCodeAt(0);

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

let previous = Promise.resolve();
parentPort.on("message", (request) => {
  previous = previous.then(() => (request === null ? close() : answer(request)));
});
parentPort.postMessage("ready");

async function answer(request) {
  const pieces = [];
  // The pieces are views of memory that PGlite reuses.
  await database.execProtocolRawStream(request, { onRawData: (piece) => pieces.push(piece.slice()) });
  const bytes = Buffer.concat(pieces);
  const reply = AWAITS_SYNC.includes(String.fromCharCode(request[0])) ? beforeReady(bytes) : bytes;
  if (reply.length > 0) parentPort.postMessage(new Uint8Array(reply));
}

/**
 * After an error PGlite says "ready" at once, and again at the Sync, where PostgreSQL says it only the second time.
 * The client would take the spare one for the end of its next query.
 */
function beforeReady(bytes) {
  let offset = 0;
  while (offset < bytes.length && bytes[offset] !== READY_FOR_QUERY) offset += 1 + bytes.readInt32BE(offset + 1);
  return bytes.subarray(0, offset);
}

async function close() {
  await database.close();
  process.exit(0);
}
