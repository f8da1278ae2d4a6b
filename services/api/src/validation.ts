import { isRecord } from "@crowdfarm/common";
import { parseWithFaults } from "@crowdfarm/spec";
import { META_PREFIX } from "@crowdfarm/spec/api";
import type { FastifyReply, FastifyRequest, FastifySchemaCompiler, RouteOptions } from "fastify";
import { z } from "zod";
import { faultsError, HttpError } from "./problems.ts";

/** Words the faults of a request as those of a spec are worded. */
export const validatorCompiler: FastifySchemaCompiler<z.ZodType> = ({ schema }) => {
  const filtersByMeta = schema instanceof z.ZodObject && "meta" in schema.shape;
  return (given: unknown) => {
    const { data, faults } = parseWithFaults(schema, filtersByMeta && isRecord(given) ? gatherMeta(given) : given);
    return faults.length > 0 ? { error: faultsError(400, faults) } : { value: data };
  };
};

function gatherMeta(query: Record<string, unknown>) {
  const entries = Object.entries(query);
  const meta = Object.fromEntries(entries.filter(([key]) => key.startsWith(META_PREFIX)));
  return { meta, ...Object.fromEntries(entries.filter(([key]) => !key.startsWith(META_PREFIX))) };
}

/** PostgreSQL cannot even compare text that holds one. */
export async function refuseNul({ url }: FastifyRequest): Promise<void> {
  if (url.includes("%00")) throw new HttpError(400, "The URL holds a NUL character, which no name or id can.");
}

/** The limits count the bytes that are sent, so a body may not stand for more. */
export async function refuseCompressed({ headers }: FastifyRequest): Promise<void> {
  if ((headers["content-encoding"] ?? "identity").toLowerCase() === "identity") return;
  throw new HttpError(415, "A request's body may not be compressed. Send it without Content-Encoding.");
}

/** A POST that ignored `?dryRun=true` would do just what its sender meant to avoid. */
export function refuseStrayQuery(route: RouteOptions): void {
  if (route.method === "POST") route.schema = { querystring: z.strictObject({}), ...route.schema };
}

const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"] as const;

/** A request that no route takes: 405 if another method would do, and else 404. */
export function refuseUnrouted({ server, method, url }: FastifyRequest, reply: FastifyReply): never {
  const [path] = url.split("?");
  const allowed = METHODS.filter((other) => server.findRoute({ method: other, url: path }));
  // A folder of static files routes any path under it, and comes here for one that it lacks.
  if (allowed.length === 0 || allowed.some((other) => other === method))
    throw new HttpError(404, `There is no route ${method} ${path}. /docs lists the routes.`);
  reply.header("allow", allowed.join(", "));
  throw new HttpError(405, `${path} does not take ${method}. Use ${allowed.join(", ")}.`);
}
