import { LIMITS } from "@crowdfarm/common";
import type { Caller } from "@crowdfarm/production";
import rateLimit from "@fastify/rate-limit";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { HttpError } from "./problems.ts";

/** Counts in this process's memory: by token once `request.caller` is set, or else by address. */
export async function rateLimiter(app: FastifyInstance, max: number = LIMITS.requestsPerMinute) {
  await app.register(rateLimit, { global: false });
  const count = app.createRateLimit({ max, timeWindow: 60_000, keyGenerator: keyOf });
  return async (request: FastifyRequest, reply: FastifyReply): Promise<void> => {
    const usage = await count(request);
    if (usage.isAllowed || !usage.isExceeded) return;
    const seconds = Math.max(1, usage.ttlInSeconds);
    reply.header("retry-after", seconds);
    throw new HttpError(
      429,
      `The limit is ${max} requests a minute (CROWDFARM_RATE_LIMIT). Try again in ${seconds} s. ` +
        "To watch many runs, use changedSince or /v1/events.",
    );
  };
}

function keyOf({ caller, ip }: { caller?: Caller; ip: string }): string {
  return caller ? `token ${caller.tokenId ?? "first"}` : `address ${ip}`;
}
