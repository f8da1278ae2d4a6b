import { InputError, quote } from "@crowdfarm/common";
import { elementsOf, type Shot } from "@crowdfarm/spec";

/** The studio's files that a shot's scene may refer to. */
export function referencesOf(shot: Shot): string[] {
  const elements = shot.layers.flatMap((layer) => elementsOf(shot, layer));
  const pieces = [shot, ...elements].flatMap(({ set }) => set);
  const paths = [...pieces, ...Object.values(shot.characters)].flatMap(({ reference }) => reference?.path ?? []);
  return [...new Set(paths)].sort();
}

/** A renderer opens what the scene refers to, and would show a picture of any file on the worker to whoever asked. */
export function checkReferences(paths: string[], roots: string[] | undefined): void {
  const isAllowed = (path: string) => roots?.some((root) => path.startsWith(/[/:]$/.test(root) ? root : `${root}/`));
  const refused = roots && paths.find((path) => !isAllowed(path));
  if (refused === undefined) return;
  throw new InputError(
    `This worker's renderers may not open ${quote(refused)}. Add its folder to the worker's CROWDFARM_REFERENCE_ROOTS, ` +
      'or leave out "render" and render the scene elsewhere.',
  );
}
