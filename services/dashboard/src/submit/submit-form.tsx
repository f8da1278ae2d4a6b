import { decodeText } from "@crowdfarm/common";
import { useMutation } from "@tanstack/react-query";
import { ListChecks, Send, Undo2 } from "lucide-react";
import { dirname } from "pathe";
import { useMemo, useRef, useState } from "react";
import { newIdempotencyKey } from "../api/idempotency.ts";
import { useClient } from "../api/session.ts";
import { navigate, urls } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { useKeys } from "../ui/keys.ts";
import { Notice } from "../ui/notice.tsx";
import { Conflict } from "./conflict.tsx";
import { DropZone } from "./drop-zone.tsx";
import { type DroppedFiles, specAmong } from "./dropped-files.ts";
import { Editor, type EditorHandle } from "./editor.tsx";
import { FileList } from "./file-list.tsx";
import { Faults, PlanFound } from "./findings.tsx";
import { locate } from "./locate.ts";
import { type Draft, sendSpec } from "./send-spec.ts";
import { Uploads } from "./uploads.ts";
import { useDraft } from "./use-draft.ts";

export function SubmitForm({ name, start }: { name: string; start: Draft }) {
  const client = useClient();
  const editor = useRef<EditorHandle>(null);
  const { draft, change, forget } = useDraft(name, start);
  const [files, setFiles] = useState<DroppedFiles>(new Map());
  const uploads = useMemo(() => new Uploads(client, files), [client, files]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the same text and files, sent twice, are one submission.
  const idempotencyKey = useMemo(newIdempotencyKey, [draft, files]);

  const send = useMutation({
    mutationFn: async ({ sent, dryRun }: { sent: Draft; dryRun: boolean }) => {
      const outcome = await sendSpec(client, uploads, sent, { dryRun, idempotencyKey });
      const faults = "faults" in outcome ? locate(sent.text, outcome.faults) : [];
      editor.current?.mark(faults);
      return { ...outcome, faults };
    },
    onSuccess(outcome) {
      if (!("run" in outcome)) return;
      forget();
      navigate(urls.run(outcome.run.id));
    },
  });
  const isEmpty = draft.text.trim() === "";
  const post = (dryRun: boolean, sent = draft) => !isEmpty && !send.isPending && send.mutate({ sent, dryRun });
  useKeys("Submit", [
    { keys: ["$mod+Enter"], does: "Check the spec", whileTyping: true, run: () => post(true) },
    { keys: ["$mod+Shift+Enter"], does: "Submit it", whileTyping: true, run: () => post(false) },
  ]);

  async function open(path: string, file: File) {
    editor.current?.replaceText(decodeText(new Uint8Array(await file.arrayBuffer())));
    change({ folder: dirname(path) });
  }
  async function add(added: DroppedFiles) {
    setFiles((known) => new Map([...known, ...added]));
    const path = specAmong([...added.keys()]);
    // A folder that is dropped for its assets must not replace what has been typed.
    if (path && (isEmpty || added.size === 1)) await open(path, added.get(path) as File);
  }
  function startOver() {
    editor.current?.replaceText(start.text);
    change(start);
    send.reset();
  }

  const { base } = draft;
  const outcome = send.data;
  const title = base ? `Edit ${base.shot}` : "Submit a shot";
  const isBusy = (dryRun: boolean) => send.isPending && send.variables.dryRun === dryRun;
  return (
    <DropZone onFiles={add}>
      <title>{`${title} · crowdfarm`}</title>
      <div className="toolbar">
        <h1 className="clip">{title}</h1>
        <span className="grow muted clip">{base && `${base.show}, from revision ${base.revision}`}</span>
        {draft.text !== start.text && (
          <Button variant="quiet" icon={Undo2} onClick={startOver}>
            Start over
          </Button>
        )}
        <Button icon={ListChecks} disabled={isEmpty} busy={isBusy(true)} onClick={() => post(true)}>
          Check
        </Button>
        <Button variant="primary" icon={Send} disabled={isEmpty} busy={isBusy(false)} onClick={() => post(false)}>
          Submit
        </Button>
      </div>
      <div className="split">
        <Editor ref={editor} initialText={draft.text} onChange={(text) => change({ text })} />
        <aside className="side-panel">
          <div className="scroll">
            {send.error && <Notice tone="bad">{send.error.message}</Notice>}
            {outcome && send.variables.sent.text !== draft.text && (
              <p className="muted">The text has changed since this check.</p>
            )}
            {outcome && outcome.faults.length > 0 && (
              <Faults faults={outcome.faults} onGo={(place) => editor.current?.select(place)} />
            )}
            {outcome && "plan" in outcome && <PlanFound plan={outcome.plan} />}
            {outcome && "overtaken" in outcome && base && (
              <Conflict
                base={base}
                latest={outcome.overtaken}
                onOverwrite={() => post(false, { ...draft, base: outcome.overtaken })}
              />
            )}
            <FileList files={files} onAdd={add} onOpen={open} onClear={() => setFiles(new Map())} />
          </div>
        </aside>
      </div>
    </DropZone>
  );
}
