import { sha256 } from "@crowdfarm/common";
import type { FastifyReply, FastifyRequest } from "fastify";

/** It moves on when nothing else does. An older one serves the client as well, so it is left out of the tag. */
const AS_OF = /,"asOf":"[^"]*"\}$/;

export function clientHas({ headers }: FastifyRequest, etag: string): boolean {
  const strip = (tag: string) => tag.trim().replace(/^W\//, "");
  return (headers["if-none-match"] ?? "").split(",").some((tag) => tag.trim() === "*" || strip(tag) === strip(etag));
}

/**
 * An `onSend` hook that tags each JSON answer by its content, and leaves out one that the client has. A tag that the
 * route has set stays in front: a shot's is its revision, which `If-Match` goes by.
 */
export async function tagAnswer(request: FastifyRequest, reply: FastifyReply, payload: unknown): Promise<unknown> {
  const isRead = request.method === "GET" || request.method === "HEAD";
  const isJson = String(reply.getHeader("content-type")).startsWith("application/json");
  if (!isRead || !isJson || reply.statusCode !== 200 || typeof payload !== "string") return payload;
  const hash = sha256(payload.replace(AS_OF, "}")).slice(0, 24);
  const own = reply.getHeader("etag");
  const etag = own === undefined ? `W/"${hash}"` : String(own).replace(/"$/, `-${hash}"`);
  reply.headers({ etag, "cache-control": "private, no-cache" });
  if (!clientHas(request, etag)) return payload;
  reply.code(304).removeHeader("content-type");
  return "";
}
