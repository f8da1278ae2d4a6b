// How a shot's edits outlast a new spec, rig or simulation.
import { canonicalJson, isRecord } from "@crowdfarm/common";
import { editKey } from "@crowdfarm/spec";
import { placesOf } from "@crowdfarm/stages/review";
import type { Resolved, Resolver } from "../resolver.ts";
import { readRevision } from "../review/run-data.ts";
import type { Draft } from "../revisions/drafts.ts";
import type { Head } from "../revisions/heads.ts";
import type { Studio } from "../studio.ts";
import { checkNewEdits, withEdits } from "./with-edits.ts";

/** Resolves a spec that is to follow `head`. One that does not mention edits inherits the head's. */
export async function resolveAfter(
  studio: Studio,
  resolver: Resolver,
  head: Head,
  spec: unknown,
): Promise<Resolved & Pick<Draft, "inherited">> {
  const inherits = isRecord(spec) && spec.edits === undefined;
  const resolved = await resolver.resolve(inherits && head.edits.length > 0 ? { ...spec, edits: head.edits } : spec);
  const known = new Set(head.edits.map(editKey));
  const { edits } = resolved.checked.shot;
  checkNewEdits(resolved, (place) =>
    edits[place].was || known.has(editKey(edits[place])) ? undefined : `edits[${place}]`,
  );
  return { ...(await anchored(studio, head, resolved)), ...(inherits && { inherited: head.edits }) };
}

/**
 * An edit that was written by hand does not say where its agents stood. Before anything else about the shot changes,
 * that is taken from the head's simulation. Until then it is left out, so that posting a spec again runs nothing.
 */
async function anchored(studio: Studio, head: Head, next: Resolved): Promise<Resolved> {
  const earlier = new Map(head.edits.map((edit) => [editKey(edit), edit]));
  const { edits } = next.checked.shot;
  if (!head.runId || edits.every((edit) => edit.was || !earlier.has(editKey(edit)))) return next;
  const { revision, data } = await readRevision(studio, head.runId);
  const [before, after] = [revision, next].map(({ resolved }) => canonicalJson({ ...resolved, edits: undefined }));
  const placed = [];
  for (const edit of edits) {
    const same = earlier.get(editKey(edit));
    const recorded = edit.was ?? same?.was;
    // A simulation that is lost must not refuse the shot's next spec.
    const find = () => placesOf(data, edit.layer, edit.ids).catch(() => undefined);
    const was = recorded ?? (same && before !== after ? await find() : undefined);
    placed.push(was ? { ...edit, was } : edit);
  }
  return placed.every((edit, place) => edit === edits[place]) ? next : withEdits(next, placed);
}
