import { setDiagnostics } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef } from "react";
import { SPEC_EDITING } from "./editor-setup.ts";
import type { PlacedFault } from "./locate.ts";

export interface EditorHandle {
  /** It can be undone. */
  replaceText(text: string): void;
  /** The marks then move with the text. */
  mark(faults: PlacedFault[]): void;
  select(range: { from: number; to: number }): void;
}

interface Props {
  ref: Ref<EditorHandle>;
  initialText: string;
  onChange: (text: string) => void;
}

export function Editor({ ref, initialText, onChange }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const firstText = useEffectEvent(() => initialText);
  useEffect(() => {
    // Only in a shadow root does the editor style itself without a <style>, which the page's policy forbids.
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: "open" });
    const listener = EditorView.updateListener.of(
      ({ docChanged, state }) => docChanged && changed(state.doc.toString()),
    );
    const view = new EditorView({ doc: firstText(), parent: root, root, extensions: [SPEC_EDITING, listener] });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useImperativeHandle(ref, () => {
    const length = () => editor.current?.state.doc.length ?? 0;
    const within = (offset: number) => Math.min(offset, length());
    return {
      replaceText: (insert) => editor.current?.dispatch({ changes: { from: 0, to: length(), insert } }),
      mark(faults) {
        const marks = faults.flatMap(({ place, message }) =>
          place ? { from: within(place.from), to: within(place.to), message, severity: "error" as const } : [],
        );
        editor.current?.dispatch(setDiagnostics(editor.current.state, marks));
      },
      select({ from, to }) {
        editor.current?.dispatch({ selection: { anchor: within(from), head: within(to) }, scrollIntoView: true });
        editor.current?.focus();
      },
    };
  }, []);
  return <div ref={host} className="editor" />;
}
