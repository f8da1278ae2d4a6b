import { InputError, quote } from "@crowdfarm/common";

export interface Page<Item> {
  items: Item[];
  /** Pass it as `after` for the next page. Null on the last one. */
  next: string | null;
}

export interface PageOptions {
  after?: string;
  limit?: number;
}

export const PAGE_SIZE = 100;

/** Makes a page from rows that were fetched with a limit one higher, which shows whether more follow. */
export function toPage<Row, Item>(
  rows: Row[],
  limit: number,
  cursorOf: (row: Row) => string,
  describe: (row: Row) => Item,
): Page<Item> {
  return { items: rows.slice(0, limit).map(describe), next: rows.length > limit ? cursorOf(rows[limit - 1]) : null };
}

/** The whole numbers in a cursor, which are the groups of `form`. */
export function readCursor(cursor: string, form: RegExp): number[] {
  const match = form.exec(cursor);
  if (!match) throw new InputError(`${quote(cursor)} is not a cursor of this list. Use the "next" of the page before.`);
  return match.slice(1).map(Number);
}
