import type { Transport } from "./transport.ts";

export interface SubmitOptions<Dry extends boolean = false> {
  /** Answer with the plan, and write nothing. */
  dryRun?: Dry;
  /** From 0 to 100, and the higher goes first. */
  priority?: number;
  /** Stages to run again although they are cached. */
  force?: string[];
  /** End each shot's older unfinished runs. Only a redistribution does by default. */
  supersede?: boolean;
  /** Makes the call safe to repeat: the same key gives the same run or batch. */
  idempotencyKey?: string;
}

/** The plan for a dry run, and otherwise what was made. */
export type Submitted<Dry extends boolean, Plan, Made> = Promise<Dry extends true ? Plan : Made>;

export function postSubmission<Answer>(
  http: Transport,
  route: string[],
  document: unknown,
  { dryRun, priority, force, supersede, idempotencyKey, basedOn }: SubmitOptions<boolean> & { basedOn?: number } = {},
): Promise<Answer> {
  return http.post(route, document, {
    headers: {
      ...(idempotencyKey !== undefined && { "idempotency-key": idempotencyKey }),
      ...(basedOn !== undefined && { "if-match": `"${basedOn}"` }),
    },
    query: { dryRun, priority, force: force?.join(","), supersede },
  });
}
