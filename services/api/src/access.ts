import { timingSafeEqual } from "node:crypto";
import { isIPv4 } from "node:net";
import { quote, sha256 } from "@crowdfarm/common";
import type { FastifyReply, FastifyRequest } from "fastify";
import { HttpError } from "./problems.ts";

/** Who may call the API: programs on this machine, or whoever has the token. */
export type Access = { kind: "loopback" } | { kind: "token"; token: string };

/** Routes that tell nothing of any show. All others, those added later included, need the token. */
const OPEN_ROUTES = /^\/(healthz|readyz|openapi\.json|docs(\/.*)?)$/;

export function isLoopback(host: string): boolean {
  return ["localhost", "::1", "[::1]"].includes(host.toLowerCase()) || (isIPv4(host) && host.startsWith("127."));
}

export function guard(access: Access) {
  return async (request: FastifyRequest, reply: FastifyReply) => {
    if (access.kind === "loopback") checkSender(request);
    else if (!OPEN_ROUTES.test(request.routeOptions.url ?? "")) checkToken(request, reply, access.token);
  };
}

/** A web page can make a browser call loopback, but cannot hide its Origin, or the Host that it had rebound. */
function checkSender({ hostname, host, headers: { origin } }: FastifyRequest): void {
  if (!isLoopback(hostname)) {
    throw new HttpError(403, `The local profile answers only to localhost, not to the Host ${quote(host)}.`);
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new HttpError(403, `The local profile answers only its own pages, not those of ${quote(origin)}.`);
  }
}

function checkToken(request: FastifyRequest, reply: FastifyReply, token: string): void {
  const given = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1];
  // Hashes are of one length, so the time taken tells nothing of the token's.
  if (given !== undefined && timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)))) return;
  reply.header("www-authenticate", "Bearer");
  throw new HttpError(
    401,
    given === undefined ? 'This service needs a token, sent as "Authorization: Bearer TOKEN".' : "The token is wrong.",
  );
}
