import type { Edit, RunEdits } from "@crowdfarm/spec/api";
import type { ComponentProps } from "react";
import { useRef } from "react";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { agentCount } from "./selection.ts";

type Without<Union, Key extends PropertyKey> = Union extends unknown ? Omit<Union, Key> : never;

/** An edit, but for its agents. */
export type Operation = Without<Edit, "layer" | "ids">;

/** Those that need to be told more. */
export type Asking = Exclude<Edit["op"], "deactivate" | "promote">;

interface Form {
  title: string;
  hint: string;
  fields: ({ name: string; label: string; choices?: string[] } & ComponentProps<"input">)[];
  read(value: (name: string) => string): Operation;
}

const number = (name: string, label: string, defaultValue: number, more = {}) => {
  return { name, label, defaultValue, type: "number", step: "any", ...more };
};

function formOf(op: Asking, characters: RunEdits["characters"]): Form {
  const forms: Record<Asking, Form> = {
    move: {
      title: "Move",
      hint: "In metres, along the world's axes. Y is up.",
      fields: ["X", "Y", "Z"].map((axis) => number(axis, axis, 0)),
      read: (value) => ({ op: "move", by: [Number(value("X")), Number(value("Y")), Number(value("Z"))] }),
    },
    turn: {
      title: "Turn",
      hint: "Anticlockwise, seen from above. A walker's path turns with it, about where the shot first finds it.",
      fields: [number("by", "Degrees", 90)],
      read: (value) => ({ op: "turn", by: Number(value("by")) }),
    },
    scale: {
      title: "Scale",
      hint: "A walker's strides change to suit.",
      fields: [number("by", "Factor", 1.1, { min: 0.01, max: 100 })],
      read: (value) => ({ op: "scale", by: Number(value("by")) }),
    },
    retime: {
      title: "Retime",
      hint: "Both the animation and the path. An offset below 0 is earlier.",
      fields: [number("offset", "Frames later", 0), number("speed", "Speed", 1, { min: 0, max: 10 })],
      read: (value) => ({ op: "retime", offset: Number(value("offset")), speed: Number(value("speed")) }),
    },
    clip: {
      title: "Swap the clip of",
      hint: "A walk or a run keeps pace with the ground.",
      fields: [{ name: "clip", label: "Clip", choices: [...new Set(characters.flatMap(({ clips }) => clips))] }],
      read: (value) => ({ op: "clip", clip: value("clip") }),
    },
    character: {
      title: "Swap the character of",
      hint: "It plays the clips of the same names, where it has them.",
      fields: [{ name: "character", label: "Character", choices: characters.map(({ name }) => name) }],
      read: (value) => ({ op: "character", character: value("character") }),
    },
    tint: {
      title: "Tint",
      hint: "It multiplies the character's own colours.",
      fields: [{ name: "color", label: "Colour", type: "color", defaultValue: "#ff8844" }],
      read: (value) => ({ op: "tint", color: value("color") }),
    },
  };
  return forms[op];
}

interface Props {
  op: Asking;
  count: number;
  /** For a clip, those that are selected; or else all of the shot's. */
  characters: RunEdits["characters"];
  busy: boolean;
  onApply(operation: Operation): void;
  onClose(): void;
}

export function EditDialog({ op, count, characters, busy, onApply, onClose }: Props) {
  const { title, hint, fields, read } = formOf(op, characters);
  const note = useRef<HTMLInputElement>(null);
  function apply() {
    const form = new FormData(note.current?.form ?? undefined);
    onApply({ ...read((name) => String(form.get(name))), note: note.current?.value || undefined });
  }
  return (
    <Dialog
      title={`${title} ${agentCount(count)}`}
      onClose={onClose}
      onSubmit={apply}
      actions={
        <Button type="submit" variant="primary" busy={busy}>
          Apply
        </Button>
      }
    >
      <div className="row review-fields">
        {fields.map(({ label, choices, ...input }) => (
          <Field key={input.name} label={label}>
            {choices ? (
              <select name={input.name} required>
                {choices.map((choice) => (
                  <option key={choice} value={choice}>
                    {choice}
                  </option>
                ))}
              </select>
            ) : (
              <input required {...input} />
            )}
          </Field>
        ))}
      </div>
      <p className="muted">{hint}</p>
      <Field label="Note, if you like">
        <input ref={note} maxLength={500} />
      </Field>
    </Dialog>
  );
}
