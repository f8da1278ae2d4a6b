import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import path from "node:path";
import { Duplex } from "node:stream";
import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import { messageOf } from "@crowdfarm/common";
import pg from "pg";

/**
 * PGlite in a thread, behind a pool of one. A thread dies with its process, and is reached through no socket, so
 * there is no path to outgrow and nothing for another user of the machine to connect to.
 */
export async function openPglite(folder: string): Promise<pg.Pool> {
  const directory = path.resolve(folder);
  await mkdir(path.dirname(directory), { recursive: true });
  const isNew = !existsSync(path.join(directory, "PG_VERSION"));
  const emptyCluster = isNew ? (await import("./generated/empty-cluster.ts")).EMPTY_CLUSTER : undefined;
  const thread = new Worker(new URL("./pglite-thread.js", import.meta.url), {
    workerData: { directory, emptyCluster },
    execArgv: [],
  });
  try {
    await once(thread, "message");
  } catch (cause) {
    throw new Error(`Cannot open the local database in ${directory}: ${messageOf(cause)}`, { cause });
  }
  return new PglitePool(thread);
}

class PglitePool extends pg.Pool {
  readonly #thread: Worker;
  readonly #exited: Promise<unknown>;

  constructor(thread: Worker) {
    // Every field that PG* variables would otherwise fill.
    const identity = { host: "pglite", user: "postgres", database: "postgres", ssl: false };
    super({ ...identity, max: 1, idleTimeoutMillis: 0, stream: () => new ThreadSocket(thread) });
    this.#thread = thread;
    this.#exited = new Promise((resolve) => thread.once("exit", resolve));
  }

  override async end(): Promise<void> {
    await super.end();
    this.#thread.postMessage(null);
    await this.#exited;
  }
}

/** The wire protocol's goodbye. PGlite has one session, which must outlive any one connection. */
const TERMINATE = "X".charCodeAt(0);

/**
 * As much of a socket as `pg` uses. It writes whole messages, so each write can be passed on as it is. The pool drops
 * a connection after an error, so each has a channel of its own: late answers must not reach the next one.
 */
class ThreadSocket extends Duplex {
  readonly #port: MessagePort;

  constructor(thread: Worker) {
    super();
    const { port1, port2 } = new MessageChannel();
    thread.postMessage(port2, [port2]);
    this.#port = port1.on("message", (bytes: Uint8Array) => this.push(Buffer.from(bytes.buffer)));
  }

  connect(): void {
    process.nextTick(() => this.emit("connect"));
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}

  override _read(): void {}

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    const messages = writes.flatMap(({ chunk }) => (chunk[0] === TERMINATE ? [] : new Uint8Array(chunk)));
    if (messages.length > 0) this.#port.postMessage(messages);
    done();
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#port.close();
    done(error);
  }
}
