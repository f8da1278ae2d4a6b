import { ApiError, UnreachableError } from "@crowdfarm/client";

/** Undefined unless the service answered. */
export function statusOf(error: unknown): number | undefined {
  return error instanceof ApiError ? error.problem.status : undefined;
}

/** The service does not answer, or a proxy says so for it. */
export function isOutage(error: unknown): boolean {
  return error instanceof UnreachableError || statusOf(error) === 502 || statusOf(error) === 504;
}
