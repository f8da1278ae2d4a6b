import { posix } from "node:path";
import { foldCase, type InputError, quote } from "@crowdfarm/common";
import type { AssetFiles } from "./asset-files.ts";
import { fileFault } from "./faults.ts";

export interface SideFile {
  path: string;
  bytes: Uint8Array;
}

/** A path from the root of a disk or share, or a URL. */
const ABSOLUTE = /^(\/|[a-z][a-z0-9+.-]*:)/i;

/** Where a reference in the file `from` may lead, best first. An absolute one is only looked for beside `from`. */
export function candidatePaths(from: string, reference: string): string[] {
  const paths = [percentDecoded(reference), reference].flatMap((spelling) => {
    const slashed = spelling.replaceAll("\\", "/");
    const name = posix.basename(slashed);
    if (/^\.*$/.test(name) || slashed.includes("\0")) return [];
    const beside = posix.join(posix.dirname(from), name);
    return ABSOLUTE.test(slashed) ? [beside] : [posix.join(posix.dirname(from), slashed), beside];
  });
  // Joining can uncover a drive letter, as in "./C:/a.png".
  return [...new Set(paths)].filter((path) => !ABSOLUTE.test(path) || ABSOLUTE.test(from));
}

/**
 * By its relative path, or else by a base name that only one file has: a plain upload keeps no folders.
 * Letter case counts last, since it does not count on Windows or macOS.
 */
export function findSideFile({ files }: AssetFiles, from: string, reference: string): SideFile {
  const candidates = candidatePaths(from, reference);
  for (const path of candidates) {
    const bytes = files.get(path);
    if (bytes) return { path, bytes };
  }
  const alike = (nameOf: (path: string) => string) =>
    [...files].filter(([path]) => candidates.some((candidate) => nameOf(candidate) === nameOf(path)));
  const namesakes =
    [(path: string) => posix.basename(path).normalize(), foldCase, (path: string) => foldCase(posix.basename(path))]
      .map(alike)
      .find((found) => found.length > 0) ?? [];
  if (namesakes.length === 0) throw missingSideFile(from, reference);
  if (namesakes.length > 1) {
    const choices = namesakes.map(([path]) => quote(path)).sort();
    throw fileFault(from, `${quote(reference)} could be ${choices.join(" or ")}. Upload it under its relative path.`);
  }
  const [[path, bytes]] = namesakes;
  return { path, bytes };
}

export function missingSideFile(from: string, reference: string): InputError {
  const wayOut = ABSOLUTE.test(reference.replaceAll("\\", "/"))
    ? "Absolute paths and URLs are never opened: put a copy beside the file and upload the two together."
    : "Upload the two together.";
  return fileFault(from, `it refers to ${quote(reference)}, which is missing. ${wayOut}`);
}

function percentDecoded(reference: string): string {
  try {
    return decodeURIComponent(reference);
  } catch {
    return reference;
  }
}
