import { checkShot, type Edit, editFaults, type Shot, SpecError } from "@crowdfarm/spec";
import type { Resolved } from "../resolver.ts";

/** A revision with other edits, and nothing else changed: its rig and assets stay, whatever has been blessed since. */
export function withEdits({ spec, resolved, sources, checked }: Resolved, edits: Edit[]): Resolved {
  const isOfEdits = ({ field }: { field: string }) => field.startsWith("edits[");
  const again = checkShot({ ...resolved, edits }, checked.summaries);
  const warnings = [...checked.warnings.filter((warning) => !isOfEdits(warning)), ...again.warnings.filter(isOfEdits)];
  return { spec: { ...spec, edits }, resolved: { ...resolved, edits }, sources, checked: { ...again, warnings } };
}

/** A new edit must name what the shot has. `rename` gives the field of one that is new, by its place. */
export function checkNewEdits({ checked }: Resolved, rename: (place: number) => string | undefined): void {
  const faults = editFaults(checked).flatMap((fault, place) => {
    const field = fault && rename(place);
    return fault && field ? { ...fault, field: fault.field.replace(`edits[${place}]`, field) } : [];
  });
  if (faults.length > 0) throw new SpecError(faults);
}

/** So that it means the same in another shot, and after a trim. */
export function withPivot(edit: Edit, { frames, layers }: Shot): Edit {
  const layer = layers.find(({ name }) => name === edit.layer);
  if (!layer || (edit.op !== "turn" && edit.op !== "retime")) return edit;
  return { ...edit, pivot: edit.pivot ?? frames[0] + layer.time.offset };
}
