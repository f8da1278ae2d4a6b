import { type Logger, pino } from "pino";
import { MemoryQueue } from "./memory-queue.ts";
import type { Queue } from "./queue.ts";

/** BullMQ on the given Redis or Valkey, or else a queue inside this process. */
export async function openQueue({ redisUrl, log }: { redisUrl?: string; log: Logger }): Promise<Queue> {
  if (redisUrl === undefined) return new MemoryQueue();
  const { BullQueue } = await import("./bull-queue.ts");
  return BullQueue.open(redisUrl, log);
}

export async function inspectRedis(redisUrl: string) {
  const { BullQueue } = await import("./bull-queue.ts");
  const queue = await BullQueue.open(redisUrl, pino({ level: "silent" }));
  return queue.inspect().finally(() => queue.close());
}
