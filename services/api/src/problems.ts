import { STATUS_CODES } from "node:http";
import { InputError, isRecord, messageOf } from "@crowdfarm/common";
import { RunStateError } from "@crowdfarm/farm";
import {
  ConflictError,
  ForbiddenError,
  GoneError,
  NotFoundError,
  StaleRevisionError,
  type Studio,
} from "@crowdfarm/production";
import { type Fault, SpecError } from "@crowdfarm/spec";
import type { Problem } from "@crowdfarm/spec/api";
import { CorruptBlobError, MissingBlobError, StorageUnavailableError } from "@crowdfarm/storage";
import type { FastifyReply, FastifyRequest } from "fastify";

export const PROBLEM_TYPE = "application/problem+json";

export class HttpError extends Error {
  readonly statusCode: number;
  readonly faults: Fault[];

  constructor(statusCode: number, message: string, faults: Fault[] = []) {
    super(message);
    this.statusCode = statusCode;
    this.faults = faults;
  }
}

export function faultsError(statusCode: number, faults: Fault[]): HttpError {
  return new HttpError(statusCode, new SpecError(faults).message, faults);
}

/** Undefined for an error that was not foreseen, whose message is for the log alone. */
function explain(error: unknown): HttpError | undefined {
  const message = messageOf(error);
  if (error instanceof HttpError) return error;
  if (error instanceof SpecError) return faultsError(422, error.faults);
  if (error instanceof ForbiddenError) return new HttpError(403, message);
  if (error instanceof GoneError) return new HttpError(410, message);
  if (error instanceof NotFoundError) return new HttpError(404, message);
  if (error instanceof ConflictError || error instanceof RunStateError) return new HttpError(409, message);
  if (error instanceof StaleRevisionError) return new HttpError(412, message);
  if (error instanceof InputError) return new HttpError(400, message);
  if (error instanceof StorageUnavailableError)
    return new HttpError(503, "The blob store does not answer, or is full. Try again.");
  if (error instanceof MissingBlobError || error instanceof CorruptBlobError) return new HttpError(500, message);
  const status = isRecord(error) && typeof error.statusCode === "number" ? error.statusCode : 500;
  return status >= 400 && status < 500 ? new HttpError(status, message) : undefined;
}

/** What PostgreSQL, pg and Prisma say of a connection that was refused or broken. Not all of them have a code. */
const LOST_CONNECTION =
  /Code: `(57P0|08)|the database system is|Can't reach database|closed the connection|terminating connection|Connection terminated|connection error/;

/** A database that is away fails queries in many ways, so it is asked too. But it may be back by then. */
export async function explainOutage(error: unknown, { db }: Studio): Promise<unknown> {
  if (explain(error)) return error;
  const outage = Object.assign(new HttpError(503, "The database does not answer. Try again."), { cause: error });
  if (LOST_CONNECTION.test(messageOf(error))) return outage;
  return db.$queryRaw`SELECT 1`.then(
    () => error,
    () => outage,
  );
}

/** The one place where an error becomes an answer. */
export function sendProblem(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const {
    statusCode: status,
    message,
    faults,
  } = explain(error) ?? new HttpError(500, `The service failed. Its log has the cause, under ${request.id}.`);
  const problem: Problem = {
    type: "about:blank",
    title: STATUS_CODES[status] ?? "Error",
    status,
    detail: message,
    errors: faults,
  };
  // The route and not the URL, in which a careless client may have put its token.
  const context = { method: request.method, route: request.routeOptions.url, params: request.params, status };
  if (status >= 500) request.log.error({ ...context, err: error }, "Request failed");
  else request.log.debug(context, "Request refused");
  // A download that fails at its first byte has set these already.
  for (const header of ["content-disposition", "content-length", "cache-control", "etag"]) reply.removeHeader(header);
  reply.code(status).type(PROBLEM_TYPE).send(JSON.stringify(problem));
}
