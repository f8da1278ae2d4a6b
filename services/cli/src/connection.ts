import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, Client, UnreachableError } from "@crowdfarm/client";
import { lockHome } from "./home/lock.ts";
import type { WorkerFlags } from "./service.ts";
import { homeFolder, remoteService } from "./settings.ts";
import { Interrupted, stopRequested } from "./signals.ts";
import { note } from "./terminal/print.ts";

/** A way to a service: a remote one, that of the home's owner, or this process's own. */
interface Link {
  client: Client;
  /** Whether the service goes on after this command and those beside it. */
  stays: boolean;
  /** Whether the owner of the home has ended. */
  isBroken(): boolean;
  close(): Promise<void> | void;
}

/** Given by a command that waits for a run, and so must run jobs if it comes to own the home. */
export type Work = Pick<WorkerFlags, "slots" | "tag">;

const RETRY_PAUSE_MS = 500;

/** How long a service that has answered before may be away, for a restart. */
const PATIENCE_MS = 60_000;

/** Calls the service, wherever it is at the time: when the owner of the home ends, this process takes over. */
export class Connection {
  readonly #work: Work | undefined;
  #link: Promise<Link> | undefined;
  #hasAnswered = false;
  #isClosed = false;

  constructor(work?: Work) {
    this.#work = work;
  }

  /** The request may be repeated, so it must be safe to. */
  async call<Answer>(request: (client: Client) => Promise<Answer>): Promise<Answer> {
    let giveUpAt: number | undefined;
    let failures = 0;
    for (;;) {
      const link = await this.#currentLink();
      try {
        const answer = await request(link.client);
        this.#hasAnswered = true;
        return answer;
      } catch (error) {
        // A remote service that has never answered is more likely a wrong address than an outage.
        if (!isPassing(error, ++failures) || (remoteService() && !this.#hasAnswered)) throw error;
        if (failures === 1 && remoteService()) note(`${error.message} Trying again.`);
        giveUpAt ??= Date.now() + PATIENCE_MS;
        if (link.isBroken()) giveUpAt = undefined;
        else if (Date.now() > giveUpAt) throw error;
        else await sleep(RETRY_PAUSE_MS);
      }
    }
  }

  /** For a request that must not be repeated. */
  async callOnce<Answer>(request: (client: Client) => Promise<Answer>): Promise<Answer> {
    return request((await this.#currentLink()).client);
  }

  /** Whether a run that is submitted now will be worked on after this command has ended. */
  async isServed(): Promise<boolean> {
    return (await this.#currentLink()).stays;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await (await this.#link?.catch(() => undefined))?.close();
  }

  #currentLink(): Promise<Link> {
    if (this.#isClosed) return Promise.reject(new Error("The command was interrupted."));
    // Chained, so that calls which find the link broken together open only one.
    this.#link = Promise.resolve(this.#link).then((link) => (link && !link.isBroken() ? link : openLink(this.#work)));
    return this.#link;
  }
}

function isPassing(error: unknown, failures: number): error is Error {
  if (!(error instanceof ApiError)) return error instanceof UnreachableError;
  // A connection that the service lost and made again shows as a single 500.
  return error.problem.status === 500 ? failures === 1 : error.problem.status > 501;
}

async function openLink(work: Work | undefined): Promise<Link> {
  const remote = remoteService();
  if (remote) return { client: new Client(remote), stays: true, isBroken: () => false, close() {} };
  for (;;) {
    const lock = await lockHome(homeFolder());
    if (lock.kind === "owned") {
      const { openHomeLog, ownHome } = await import("./home/own-home.ts");
      const api = { host: "127.0.0.1", port: 0, access: { kind: "loopback" as const } };
      const roles = { api, worker: work && { ...work, graceMs: 0 } };
      const { url, close } = await ownHome(lock, roles, { log: await openHomeLog(), stays: false });
      return { client: new Client({ url }), stays: false, isBroken: () => false, close };
    }
    if (work) note(`Sharing ${homeFolder()} with process ${lock.pid}.`);
    const greeting = await lock.greeting;
    if (greeting)
      return { client: new Client(greeting), stays: greeting.stays, isBroken: lock.isGone, close: lock.leave };
  }
}

/** Runs a command's calls and closes up after them, also on Ctrl-C, so that running jobs are handed back. */
export async function withConnection<Result>(use: (connection: Connection) => Promise<Result>, work?: Work) {
  const connection = new Connection(work);
  const interrupted = stopRequested().then((signal) => Promise.reject(new Interrupted(signal)));
  return Promise.race([use(connection), interrupted]).finally(() => connection.close());
}

/** For a command that makes one request. */
export function callService<Answer>(request: (client: Client) => Promise<Answer>): Promise<Answer> {
  return withConnection((connection) => connection.call(request));
}
