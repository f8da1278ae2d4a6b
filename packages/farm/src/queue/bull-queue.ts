import { InputError, messageOf } from "@crowdfarm/common";
import * as bullmq from "bullmq";
import { Redis } from "ioredis";
import type { Logger } from "pino";
import { type Consumer, MOST_WAITING, type Queue, type Ticket } from "./queue.ts";

const PREFIX = "crowdfarm";

/** How long a ticket stays with a worker that died before it could claim the job. BullMQ's default is a minute. */
const STALL_MS = 5_000;

const RECONNECT_MS = 500;

/** One BullMQ queue for each tag. Nothing here is worth keeping: workers find every ready job without it, only later. */
export class BullQueue implements Queue {
  readonly #queues = new Map<string | null, bullmq.Queue<Ticket>>();

  private constructor(
    private readonly url: string,
    private readonly redis: Redis,
    private readonly log: Logger,
  ) {}

  static async open(url: string, log: Logger): Promise<BullQueue> {
    if (!/^rediss?:\/\//.test(url)) throw new InputError("The Redis URL must look like redis://:password@host:6379.");
    const redis = new Redis(url, {
      lazyConnect: true,
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      commandTimeout: 10_000,
      retryStrategy: () => RECONNECT_MS,
    });
    let cause: unknown;
    redis.on("error", (error) => {
      cause = error;
    });
    let isUp = true;
    try {
      await redis.connect();
    } catch (error) {
      const reason = messageOf(cause ?? error);
      // A refusal, such as of the password, will not pass. No `cause`: ioredis attaches the command, and so the password.
      if (cause instanceof Error && cause.name === "ReplyError") {
        redis.disconnect();
        throw new Error(`Cannot connect to Redis: ${reason}`);
      }
      log.warn({ reason }, "cannot reach Redis; jobs start a little later until it is back");
      isUp = false;
    }
    redis.on("reconnecting", () => {
      if (isUp) log.warn("lost Redis; jobs start a little later until it is back");
      isUp = false;
    });
    redis.on("ready", () => {
      if (!isUp) log.info("Redis is back");
      isUp = true;
    });
    return new BullQueue(url, redis, log);
  }

  async add(tickets: readonly Ticket[]): Promise<void> {
    if (this.redis.status !== "ready") throw new Error("Redis is not answering.");
    for (const tag of new Set(tickets.map((ticket) => ticket.tag))) {
      const queue = this.#queueOf(tag);
      const room = Math.max(0, MOST_WAITING - (await this.redis.llen(queue.toKey("wait"))));
      const jobs = tickets
        .filter((ticket) => ticket.tag === tag)
        .slice(0, room)
        .map((data) => ({ name: "ticket", data, opts: { jobId: data.jobId } }));
      if (jobs.length > 0) await queue.addBulk(jobs);
    }
  }

  consume(tags: readonly string[], handle: (ticket: Ticket) => Promise<void>): Consumer {
    const connection = new Redis(this.url, { maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MS });
    connection.on("error", this.#note);
    const workers = [null, ...new Set(tags)].map((tag) =>
      new bullmq.Worker<Ticket>(queueName(tag), (job) => handle(job.data), {
        connection,
        prefix: PREFIX,
        lockDuration: STALL_MS,
        stalledInterval: STALL_MS,
        runRetryDelay: RECONNECT_MS,
      }).on("error", this.#note),
    );
    return {
      stop: async () => {
        await Promise.all(workers.map((worker) => worker.close(true)));
        connection.disconnect();
      },
    };
  }

  async ping(): Promise<void> {
    await this.redis.ping();
  }

  /** From INFO, which hosted services allow where they forbid CONFIG. */
  async inspect() {
    const info = await this.redis.info();
    const field = (name: string) => new RegExp(`^${name}:(\\S+)`, "m").exec(info)?.[1] ?? "unknown";
    return {
      version: field("redis_version"),
      evictionPolicy: field("maxmemory_policy"),
      isReplica: field("role") === "slave",
    };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#queues.values()].map((queue) => queue.close()));
    this.redis.disconnect();
  }

  #queueOf(tag: string | null): bullmq.Queue<Ticket> {
    let queue = this.#queues.get(tag);
    if (!queue) {
      queue = new bullmq.Queue<Ticket>(queueName(tag), {
        connection: this.redis,
        prefix: PREFIX,
        // Its one check of the server would fail for good if it fell in an outage.
        skipVersionCheck: true,
        // BullMQ ignores an id that it still remembers, and a spent ticket must be able to come again.
        defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
        streams: { events: { maxLen: 100 } },
      }).on("error", this.#note);
      this.#queues.set(tag, queue);
    }
    return queue;
  }

  /** An outage is logged once, above. These are its echoes, and tickets that a flush took from under a worker. */
  readonly #note = (error: Error) => this.log.debug({ reason: error.message }, "queue error");
}

/** A tag is any text, and a queue's name is not. */
function queueName(tag: string | null): string {
  return tag === null ? "jobs" : `jobs-${encodeURIComponent(tag)}`;
}
