import { timingSafeEqual } from "node:crypto";
import { isIPv4 } from "node:net";
import { userInfo } from "node:os";
import { quote, sha256 } from "@crowdfarm/common";
import { type Caller, findCaller, type Studio } from "@crowdfarm/production";
import { ROLES, type Role } from "@crowdfarm/spec/api";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { HttpError } from "./problems.ts";
import { rateLimiter } from "./rate-limit.ts";

declare module "fastify" {
  interface FastifyContextConfig {
    /** The least that may call the route. */
    role?: Role;
    /** The route is not about any one show, so a token that is limited to shows may not call it. */
    wholeFarm?: true;
  }
  interface FastifyRequest {
    /** Set on every route that declares a role. */
    caller: Caller;
  }
}

/** Who may call the API: programs on this machine, or whoever has a token. `token` is the first admin's. */
export type Access = { kind: "loopback" } | { kind: "token"; token: string };

/** A supervisor restarts a service whose probe fails, so these are not even counted. */
const PROBES = /^\/(healthz|readyz)$/;
const REFERENCE = /^\/(openapi\.json|docs(\/.*)?)$/;
const DASHBOARD = /^\/(ui\/(assets\/)?\*)?$/;

/** These tell nothing of any show. */
const isOpen = (route = "") => [PROBES, REFERENCE, DASHBOARD].some((open) => open.test(route));

export function isLoopback(host: string): boolean {
  return ["localhost", "::1", "[::1]"].includes(host.toLowerCase()) || (isIPv4(host) && host.startsWith("127."));
}

/** Guards every route that is registered after it, and refuses to register one that declares no role. */
export async function guardRoutes(
  app: FastifyInstance,
  studio: Studio,
  access: Access,
  requestsPerMinute?: number,
): Promise<void> {
  const limitRate = await rateLimiter(app, requestsPerMinute);
  const owner: Caller = { user: access.kind === "token" ? "admin" : systemUser(), role: "admin", shows: null };

  async function identify({ headers }: FastifyRequest): Promise<Caller | undefined> {
    if (access.kind === "loopback") return owner;
    const given = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
    if (given === undefined) return undefined;
    // Hashes are of one length, so the time taken tells nothing of the token's.
    const isFirst = timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(access.token)));
    return isFirst ? owner : findCaller(studio, given);
  }

  app.decorateRequest("caller");
  app.addHook("onRoute", ({ method, url, config }) => {
    if (!isOpen(url) && !config?.role) throw new Error(`The route ${method} ${url} must declare config.role.`);
  });
  app.addHook("onRequest", async (request, reply) => {
    const { url } = request.routeOptions;
    if (access.kind === "loopback") checkSender(request);
    if (PROBES.test(url ?? "")) return;
    const caller = await identify(request);
    if (caller) request.caller = caller;
    await limitRate(request, reply);
    if (isOpen(url)) return;
    if (!caller) throw unauthorized(request, reply);
    if (!request.is404) checkRole(request, caller);
  });
}

function systemUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no name.
    return `uid ${process.getuid?.()}`;
  }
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

function unauthorized({ headers }: FastifyRequest, reply: FastifyReply): HttpError {
  reply.header("www-authenticate", "Bearer");
  if (/^Bearer +\S/i.test(headers.authorization ?? "")) return new HttpError(401, "The token is wrong or revoked.");
  return new HttpError(401, 'This service needs a token, sent as "Authorization: Bearer TOKEN".');
}

function checkRole({ routeOptions: { config } }: FastifyRequest, { role, shows }: Caller): void {
  if (!config.role) throw new HttpError(403, "This route declares no role, so nobody may call it.");
  if (ROLES.indexOf(role) < ROLES.indexOf(config.role)) {
    throw new HttpError(403, `This needs a token with the role ${quote(config.role)}, not ${quote(role)}.`);
  }
  if (config.wholeFarm && shows !== null) {
    throw new HttpError(403, "This concerns the whole farm, so it needs a token that is not limited to shows.");
  }
}
