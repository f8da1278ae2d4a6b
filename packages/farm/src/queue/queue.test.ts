import { randomUUID } from "node:crypto";
import { Redis } from "ioredis";
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { startRedis } from "../../../../scripts/servers/redis.ts";
import { scratchFolder } from "../../../../tests/support/cli.ts";
import { silent } from "../../../../tests/support/log.ts";
import { describeWith } from "../../../../tests/support/needs.ts";
import { until } from "../../../../tests/support/until.ts";
import { openQueue } from "./open-queue.ts";
import { MOST_WAITING } from "./queue.ts";

const scratch = scratchFolder();
const ticket = (jobId, rest) => ({ jobId, tag: null, ...rest });

function contract(redisUrl) {
  async function open() {
    const queue = await openQueue({ redisUrl: redisUrl(), log: silent });
    onTestFinished(() => queue.close());
    return queue;
  }

  function consume(queue, tags = [], handle = async () => {}) {
    const seen = [];
    const consumer = queue.consume(tags, (delivered) => {
      seen.push(delivered.jobId);
      return handle(delivered);
    });
    onTestFinished(() => consumer.stop());
    return { seen, consumer };
  }

  it("delivers in order, each once", async () => {
    const queue = await open();
    await queue.add([ticket("b"), ticket("a"), ticket("b")]);
    await queue.add([ticket("a"), ticket("last")]);
    const { seen } = consume(queue);
    await until(() => seen.includes("last"));
    expect(seen).toEqual(["b", "a", "last"]);
  });

  it("lets only so many wait, and takes more once they have gone", async () => {
    const queue = await open();
    const ids = Array.from({ length: MOST_WAITING + 10 }, (_, n) => `job-${n}`);
    await queue.add(ids.map((id) => ticket(id)));
    await queue.add([ticket("surplus"), ticket("tagged", { tag: "gpu" })]);
    const { seen } = consume(queue, ["gpu"]);
    await until(() => seen.length > MOST_WAITING);
    await queue.add([ticket("last")]);
    await until(() => seen.includes("last"));
    expect(new Set(seen)).toEqual(new Set([...ids.slice(0, MOST_WAITING), "tagged", "last"]));
  });

  it("keeps a tag, whatever its text, for the consumers that have it", async () => {
    const queue = await open();
    const tag = "gpu: é/1";
    const plain = consume(queue);
    await queue.add([ticket("tagged", { tag }), ticket("plain")]);
    await until(() => plain.seen.length > 0);
    const able = consume(queue, [tag]);
    await until(() => able.seen.length > 0);
    expect([plain.seen, able.seen]).toEqual([["plain"], ["tagged"]]);
  });

  it("gives a consumer one at a time, and a stopped one nothing", async () => {
    const queue = await open();
    const full = consume(queue, [], () => new Promise(() => {}));
    await consume(queue).consumer.stop();
    await queue.add(["a", "b", "c"].map((id) => ticket(id)));
    await until(() => full.seen.length === 1);
    const other = consume(queue);
    await until(() => other.seen.length === 2);
    expect([full.seen, other.seen]).toEqual([["a"], ["b", "c"]]);
  });

  it.each([
    ["was handled", async () => {}],
    ["made its handler throw", () => Promise.reject(new Error("no"))],
  ])("delivers again a ticket that %s, when it is added again", async (_, handle) => {
    const queue = await open();
    const { seen } = consume(queue, [], handle);
    await queue.add([ticket("again"), ticket("next")]);
    await until(() => seen.length === 2);
    await queue.add([ticket("again")]);
    await until(() => seen.length === 3);
    expect(seen).toEqual(["again", "next", "again"]);
  });
}

describe("in process", () => contract(() => undefined));

describeWith(["redis"], "BullMQ", () => {
  let server = null;
  beforeAll(async () => {
    server = await startRedis(scratch);
  });
  beforeEach(async () => {
    const redis = new Redis(server.url);
    await redis.flushall();
    await redis.quit();
  });
  afterAll(() => server?.stop());

  contract(() => server.url);

  it("opens while Redis is away, and delivers once it is back", async () => {
    await server.stop();
    const queue = await openQueue({ redisUrl: server.url, log: silent });
    const seen = [];
    const consumer = queue.consume([], async ({ jobId }) => void seen.push(jobId));
    onTestFinished(() => consumer.stop().then(() => queue.close()));
    server = await startRedis(scratch, server.port);
    await until(() =>
      queue.add([ticket("late")]).then(
        () => true,
        () => false,
      ),
    );
    expect(await until(() => seen[0])).toBe("late");
  });

  it("says why it cannot connect", async () => {
    const redisUrl = server.url.replace("@", `${randomUUID()}@`);
    await expect(openQueue({ redisUrl, log: silent })).rejects.toThrow(/^Cannot connect to Redis: WRONGPASS/);
  });
});
