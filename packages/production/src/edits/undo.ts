import { canonicalJson, quote } from "@crowdfarm/common";
import { type Edit, editKey } from "@crowdfarm/spec";
import { ConflictError, NotFoundError } from "../errors.ts";
import { editsIn, SPEC_IF_EDITED } from "../revisions/heads.ts";
import type { Studio } from "../studio.ts";

interface Base {
  shot: { id: number; name: string };
  number: number;
}

interface Row {
  spec: string | null;
  /** Of the audit entry, for a revision that an edit or an undo made. */
  action: "edit" | "undo" | null;
  detail: string | null;
}

/** The edits of a revision, or else those from before the latest change that has not been undone. */
export async function earlierEdits({ db }: Studio, { shot, number }: Base, now: Edit[], revision?: number) {
  // The specs alone cannot tell an undo from the removal of the last edit, which must itself be undoable.
  const rows = await db.$queryRaw<Row[]>`
    SELECT ${SPEC_IF_EDITED} AS spec, action, detail
    FROM revisions LEFT JOIN audit_entries ON target = run_id::text AND action IN ('edit', 'undo')
    WHERE shot_id = ${shot.id} AND number <= ${number} AND wedge IS NULL
      AND (${revision === undefined} OR number = ${revision ?? 0})
    ORDER BY number`;
  if (rows.length === 0) {
    throw new NotFoundError(
      `The shot ${quote(shot.name)} has no revision ${revision} of its own. Its latest is ${number}.`,
    );
  }
  const earlier = revision === undefined ? stepsOf(rows).at(-2) : editsIn(rows[0].spec);
  if (!earlier) throw new ConflictError(`The shot ${quote(shot.name)} has no edit to undo.`);
  // One that was written by hand may have learnt since where its agents stood.
  const learnt = new Map(now.map((edit) => [editKey(edit), edit]));
  return earlier.map((edit) => (edit.was ? edit : (learnt.get(editKey(edit)) ?? edit)));
}

/** Replays a shot's history as a stack. A step back takes one off, and any other change to the edits adds one. */
function stepsOf(rows: Row[]): Edit[][] {
  const keyOf = (edits: Edit[] = []) => canonicalJson(edits.map(editKey));
  const stack: Edit[][] = [[]];
  for (const { spec, action, detail } of rows) {
    const edits = editsIn(spec);
    const isStepBack = action === "undo" && JSON.parse(detail ?? "{}").to === undefined;
    if (isStepBack) stack.splice(-2);
    else if (!action && keyOf(edits) === keyOf(stack.at(-1))) stack.pop();
    stack.push(edits);
  }
  return stack;
}
