import { compareText } from "@crowdfarm/common";
import { badCursor, cutPage } from "@crowdfarm/farm";

export interface PageRequest {
  cursor?: string;
  limit: number;
}

/** For lists whose cursor is a number. */
export function readCursor(cursor: string | undefined): number | undefined {
  if (cursor === undefined) return undefined;
  if (!/^\d{1,9}$/.test(cursor)) throw badCursor(cursor);
  return Number(cursor);
}

/** For a short list that is at hand whole, in order of name. */
export function pageByName<Item>(items: Item[], { cursor, limit }: PageRequest, nameOf: (item: Item) => string) {
  const after = Buffer.from(cursor ?? "", "base64url").toString();
  const encode = (name: string) => Buffer.from(name).toString("base64url");
  if (cursor !== undefined && encode(after) !== cursor) throw badCursor(cursor);
  const rest = items.filter((item) => nameOf(item) > after).sort((a, b) => compareText(nameOf(a), nameOf(b)));
  return cutPage(rest, limit, (item) => encode(nameOf(item)));
}
