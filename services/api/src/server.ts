import { InputError, isRecord, messageOf } from "@crowdfarm/common";
import type { FastifyInstance } from "fastify";
import { type Access, isLoopback } from "./access.ts";

/** Refuses to open a service that asks for no token to other machines. */
export function checkHost(access: Access, host: string): void {
  if (access.kind === "token" || isLoopback(host)) return;
  throw new InputError(
    `The local profile has no tokens, so it listens only on loopback, not on ${host || "every address"}. ` +
      "To serve other machines, use the farm profile with CROWDFARM_ADMIN_TOKEN.",
  );
}

/** Resolves to the URL. Port 0 is any that is free. */
export async function listen(app: FastifyInstance, access: Access, at: { host: string; port: number }) {
  checkHost(access, at.host);
  try {
    return await app.listen({ ...at, listenTextResolver: (url) => `Listening on ${url}` });
  } catch (error) {
    if (!isRecord(error) || error.syscall === undefined) throw error;
    throw new InputError(`Cannot listen on ${at.host}: ${messageOf(error)}. Choose another --port or --host.`);
  }
}
