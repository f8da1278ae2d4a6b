import type { Problem } from "@crowdfarm/spec/api";

/** The service answered, and refused or failed. */
export class ApiError extends Error {
  override name = "ApiError";
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/** No whole answer came, so the request may or may not have taken effect. */
export class UnreachableError extends Error {
  override name = "UnreachableError";

  constructor(url: string, error: unknown) {
    // fetch says only "fetch failed", and keeps the reason in its cause.
    const reason = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    const why = reason instanceof Error && reason.message ? ` (${reason.message})` : "";
    super(`The service at ${url} does not answer${why}.`, { cause: error });
  }
}
