import { basename, normalize } from "pathe";

/** By path within what was dropped or picked: `shot/maps/a.png`, or only `a.png` for a loose file. */
export type DroppedFiles = ReadonlyMap<string, File>;

export const isSpecFile = (path: string) => /\.(ya?ml|json)$/i.test(path);

export const tidyPath = (path: string) => normalize(path).replace(/^\//, "");

/** The spec among some files, if it is plain which that is. */
export function specAmong(paths: string[]): string | undefined {
  const specs = paths.filter(isSpecFile);
  const candidates = specs.length > 1 ? specs.filter((path) => basename(path).startsWith("shot.")) : specs;
  return candidates.length === 1 ? candidates[0] : undefined;
}

/**
 * A browser tells only the folders within what was dropped. So where no file has the very path, one is taken whose own
 * path is the end of it, or ends in it, provided that there is only one.
 */
export function findPath(files: DroppedFiles, wanted: string): string | undefined {
  const path = tidyPath(wanted);
  if (files.has(path)) return path;
  const tail = `/${path.replace(/^(\.\.\/)+/, "")}`;
  const near = [...files.keys()].filter((other) => tail.endsWith(`/${other}`) || `/${other}`.endsWith(tail));
  return near.length === 1 ? near[0] : undefined;
}
