import type { Edit, EditStatus, Run } from "@crowdfarm/spec/api";
import { Check, Copy, Trash2, Undo2 } from "lucide-react";
import { useState } from "react";
import { Button } from "../ui/button.tsx";
import { useKeys } from "../ui/keys.ts";
import { CopyDialog } from "./copy-dialog.tsx";
import { agentCount, type Layers } from "./selection.ts";
import type { Editing } from "./use-editing.ts";

function titleOf(edit: Edit): string {
  switch (edit.op) {
    case "move":
      return `Move by ${edit.by.join(", ")} m`;
    case "turn":
      return `Turn by ${edit.by}°`;
    case "scale":
      return `Scale by ${edit.by}`;
    case "retime":
      return `Retime by ${edit.offset ?? 0} frames, at speed ${edit.speed ?? 1}`;
    case "clip":
      return `Play ${edit.clip}`;
    case "character":
      return `Swap for ${edit.character}`;
    case "tint":
      return `Tint ${[edit.color].flat().join(", ")}`;
    default:
      return edit.op === "promote" ? "Promote" : "Deactivate";
  }
}

interface Props {
  run: Run;
  edits: EditStatus[];
  editing: Editing | undefined;
  onSelect(layers: Layers): void;
}

/** The latest first. */
export function EditList({ run, edits, editing, onSelect }: Props) {
  const rows = edits.map(({ edit, ...status }, place) => ({ edit: edit as Edit, ...status, place })).reverse();
  return (
    <section className="review-section" aria-label="Edits">
      <div className="row">
        <h3 className="grow">Edits</h3>
        {editing && <ListButtons run={run} editing={editing} isEmpty={edits.length === 0} />}
      </div>
      {rows.length === 0 && <p className="muted">None in this revision. An edit never simulates again.</p>}
      <ol className="edit-list">
        {rows.map(({ edit, state, problem, gone, moved, place }) => (
          <li key={place} data-state={state}>
            <div className="row">
              <button type="button" className="grow" title="Select its agents" onClick={() => onSelect([edit])}>
                <div className="clip">{titleOf(edit)}</div>
                <div className="clip muted">
                  {edit.layer}, {edit.ids.length === 1 ? `#${edit.ids[0]}` : agentCount(edit.ids.length)}
                </div>
              </button>
              {state !== "applied" && (
                <span className="tag" data-tone={state === "stale" ? "warn" : "info"}>
                  {state}
                </span>
              )}
              {editing && gone.length + moved.length > 0 && (
                <Button
                  variant="quiet"
                  icon={Check}
                  label="Keep it as it applies now"
                  disabled={editing.isBusy}
                  onClick={() => editing.change({ keep: [place] })}
                />
              )}
              {editing && (
                <Button
                  variant="quiet"
                  icon={Trash2}
                  label="Remove this edit"
                  disabled={editing.isBusy}
                  onClick={() => editing.change({ remove: [place] })}
                />
              )}
            </div>
            {edit.note && <p className="muted">{edit.note}</p>}
            {problem && (
              <p className="toned" data-tone="warn">
                {problem}
              </p>
            )}
          </li>
        ))}
      </ol>
    </section>
  );
}

function ListButtons({ run, editing, isEmpty }: { run: Run; editing: Editing; isEmpty: boolean }) {
  const [isCopying, setCopying] = useState(false);
  useKeys("Edits", [{ keys: ["$mod+z"], does: "Undo the latest change", run: () => editing.isBusy || editing.undo() }]);
  return (
    <>
      <Button icon={Undo2} busy={editing.isBusy} disabled={isEmpty && run.revision === 1} onClick={editing.undo}>
        Undo
      </Button>
      <Button icon={Copy} disabled={isEmpty} onClick={() => setCopying(true)}>
        Copy to shots
      </Button>
      {isCopying && <CopyDialog run={run} onClose={() => setCopying(false)} />}
    </>
  );
}
