import { sha256, withDeadline } from "@crowdfarm/common";
import type { Studio } from "@crowdfarm/production";
import type { FastifyBaseLogger } from "fastify";

/** Below the time that a load balancer or Prometheus waits. The drivers' own time-outs are far longer. */
const PATIENCE_MS = 3000;

export type Health = Record<"database" | "storage" | "queue", boolean>;

/** Asks each dependency whether it answers. Callers share a question that is still open, so none pile up in an outage. */
export function healthChecker({ db, store, farm }: Studio, log: FastifyBaseLogger): () => Promise<Health> {
  function prober(name: keyof Health, ask: () => Promise<unknown>) {
    let open: Promise<unknown> | undefined;
    let wasUp = true;
    return async () => {
      open ??= ask().finally(() => {
        open = undefined;
      });
      try {
        await withDeadline(open, PATIENCE_MS);
        wasUp = true;
      } catch (error) {
        if (wasUp) log.warn({ err: error }, `The ${name} does not answer`);
        wasUp = false;
      }
      return wasUp;
    };
  }
  const probes = [
    prober("database", () => db.$queryRaw`SELECT 1`),
    prober("storage", () => store.has(sha256(""))),
    prober("queue", () => farm.queue.ping()),
  ];
  return async () => {
    const [database, storage, queue] = await Promise.all(probes.map((probe) => probe()));
    return { database, storage, queue };
  };
}
