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

/** Takes one row more than a page holds, which tells whether another page follows. */
export function cutPage<Row>(rows: Row[], limit: number, cursorOf: (row: Row) => number | string): Page<Row> {
  return { items: rows.slice(0, limit), next: rows.length > limit ? String(cursorOf(rows[limit - 1])) : null };
}

/** The same, with what `describe` makes of each row. */
export function toPage<Row, Item>(
  rows: Row[],
  limit: number,
  cursorOf: (row: Row) => string,
  describe: (row: Row) => Item,
): Page<Item> {
  const { items, next } = cutPage(rows, limit, cursorOf);
  return { items: items.map(describe), next };
}

/** The whole numbers in a cursor, which are the groups of `form`. */
export function readCursor(cursor: string, form: RegExp): number[] {
  const match = form.exec(cursor);
  if (!match) throw badCursor(cursor);
  return match.slice(1).map(Number);
}

export function badCursor(cursor: string): InputError {
  return new InputError(`${quote(cursor)} is not a cursor of this list. Pass the "next" of the page before.`);
}
