import type { Inventory, SheetsSpec } from "@crowdfarm/spec";

export type SheetLayout = Inventory["sheet"];

/** A page is about this wide, so that it fits a screen. */
const PAGE_WIDTH = 1080;
const PAGE_ROWS = 5;

export function sheetLayout({ tileHeight }: SheetsSpec): SheetLayout {
  const tileWidth = Math.round(0.75 * tileHeight);
  const columns = Math.floor(PAGE_WIDTH / tileWidth);
  return { tileWidth, tileHeight, columns, charactersPerPage: columns * PAGE_ROWS };
}

/** The number keeps apart names that differ only in what a file system ignores. Both indices count from 0. */
export function sheetFile(clip: number, name: string, page: number): string {
  const label = name.replace(/[^\w-]+/g, "_").slice(0, 60);
  return `sheets/${String(clip + 1).padStart(3, "0")}_${label}/${page + 1}.webp`;
}

/** 8-bit sRGB, behind every character. */
export const BACKDROP = [104, 112, 126];
