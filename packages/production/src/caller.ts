import { quote } from "@crowdfarm/common";
import type { Role } from "@crowdfarm/spec/api";
import { ForbiddenError } from "./errors.ts";

/** Who asks. To them, whatever belongs to a show that is not theirs does not exist. */
export interface Caller {
  user: string;
  role: Role;
  /** Null for all. */
  shows: string[] | null;
  /** Of a token that can be revoked. */
  tokenId?: string;
}

export function maySee({ shows }: Caller, show: string): boolean {
  return shows === null || shows.includes(show);
}

/** A condition on a `show` column: the caller's shows, or the one of them that is asked for. */
export function visibleShows(caller: Caller, show?: string): { in: string[] } | undefined {
  if (show !== undefined) return { in: maySee(caller, show) ? [show] : [] };
  return caller.shows === null ? undefined : { in: caller.shows };
}

/** For what adds to a show. The refusal is the same whether or not the show exists. */
export function checkShow(caller: Caller, show: string): void {
  if (maySee(caller, show)) return;
  throw new ForbiddenError(
    `This token is limited to ${caller.shows?.map(quote).join(", ")}. Use one for ${quote(show)}.`,
  );
}
