import type { Agent, Run, RunEdits } from "@crowdfarm/spec/api";
import {
  Clapperboard,
  Clock,
  Download,
  EyeOff,
  Move3d,
  Palette,
  RotateCcw,
  Scaling,
  Star,
  UserRound,
  X,
} from "lucide-react";
import { useState } from "react";
import { saveFile } from "../api/files.ts";
import { useClient } from "../api/session.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { useKeys } from "../ui/keys.ts";
import { AgentFacts } from "./agent-facts.tsx";
import { type Asking, EditDialog, type Operation } from "./edit-dialog.tsx";
import { agentCount, isSelected, layersOf, type Selected, sizeOf } from "./selection.ts";
import type { Editing } from "./use-editing.ts";

const ASKING = [
  ["move", "Move", Move3d],
  ["turn", "Turn", RotateCcw],
  ["scale", "Scale", Scaling],
  ["retime", "Retime", Clock],
  ["clip", "Clip", Clapperboard],
  ["character", "Character", UserRound],
  ["tint", "Tint", Palette],
] as const;

interface Props {
  run: Run;
  selected: Selected;
  /** Those of the frame that is shown. */
  agents: Agent[];
  /** The one that the keys have stepped to. */
  current: Agent | undefined;
  characters: RunEdits["characters"];
  /** Undefined for one who may only look. */
  editing: Editing | undefined;
  onClear(): void;
}

export function SelectionPanel({ run, selected, agents, current, characters, editing, onClear }: Props) {
  const count = sizeOf(selected);
  const here = agents.filter((agent) => isSelected(selected, agent));
  const described = current ?? (count === 1 ? here.at(0) : undefined);
  return (
    <section className="review-section" aria-label="Selection">
      <div className="row">
        <h3 className="grow">Selection</h3>
        <span role="status">{count > 0 && agentCount(count)}</span>
        <Button variant="quiet" icon={X} label="Select none" disabled={count === 0} onClick={onClear} />
      </div>
      {count === 0 && !described && (
        <p className="muted">Click an agent, or drag round several. Shift adds, and Alt takes away.</p>
      )}
      {count > here.length && <p className="muted">{agentCount(count - here.length)} not on this frame</p>}
      {described && <AgentFacts agent={described} full />}
      {described?.gltf && run.state === "succeeded" && <GltfButton runId={run.id} path={described.gltf} />}
      {editing && (
        <EditButtons
          {...{ selected, editing, characters, onClear }}
          cast={
            count > here.length
              ? characters
              : characters.filter(({ name }) => here.some((one) => one.character === name))
          }
        />
      )}
    </section>
  );
}

function GltfButton({ runId, path }: { runId: string; path: string }) {
  const client = useClient();
  const save = useAction(() => saveFile(path.split("/").at(-1) as string, client.file(runId, path)));
  return (
    <Button icon={Download} busy={save.isPending} onClick={() => save.mutate()}>
      Download its glTF
    </Button>
  );
}

type ButtonProps = Pick<Props, "selected" | "characters" | "onClear"> & { editing: Editing; cast: Props["characters"] };

function EditButtons({ selected, editing, characters, cast, onClear }: ButtonProps) {
  const [asking, setAsking] = useState<Asking>();
  const count = sizeOf(selected);
  const disabled = count === 0;

  function apply(operation: Operation) {
    if (disabled || editing.isBusy) return;
    const add = layersOf(selected).map((agents) => ({ ...agents, ...operation }));
    editing.change({ add }, operation.op === "deactivate" ? onClear : undefined);
  }
  useKeys("Edits", [
    { keys: ["Delete", "Backspace"], does: "Deactivate the selection", run: () => apply({ op: "deactivate" }) },
    { keys: ["p"], does: "Promote the selection", run: () => apply({ op: "promote" }) },
  ]);

  return (
    <>
      <div className="review-actions">
        <Button variant="danger" icon={EyeOff} disabled={disabled} onClick={() => apply({ op: "deactivate" })}>
          Deactivate
        </Button>
        <Button icon={Star} disabled={disabled} onClick={() => apply({ op: "promote" })}>
          Promote
        </Button>
        {ASKING.map(([op, label, icon]) => (
          <Button key={op} icon={icon} disabled={disabled} onClick={() => setAsking(op)}>
            {label}
          </Button>
        ))}
      </div>
      {asking && (
        <EditDialog
          op={asking}
          count={count}
          characters={asking === "clip" ? cast : characters}
          busy={editing.isBusy}
          onApply={apply}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
