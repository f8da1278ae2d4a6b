import { counted } from "@crowdfarm/common";
import { FilePlus, FolderPlus, type LucideIcon } from "lucide-react";
import { useRef } from "react";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { fileSize } from "../ui/format.ts";
import { filesOf } from "./drop-zone.tsx";
import { type DroppedFiles, isSpecFile } from "./dropped-files.ts";

const MOST_LISTED = 200;

interface Props {
  files: DroppedFiles;
  onAdd: (files: DroppedFiles) => Promise<void>;
  /** Puts a spec into the editor. */
  onOpen: (path: string, file: File) => Promise<void>;
  onClear: () => void;
}

export function FileList({ files, onAdd, onOpen, onClear }: Props) {
  const open = useAction(([path, file]: [string, File]) => onOpen(path, file));
  const specsFirst = [...files].sort(([a], [b]) => Number(isSpecFile(b)) - Number(isSpecFile(a)));
  return (
    <section className="stack" aria-label="Files">
      <div className="row">
        <h3 className="grow">Files</h3>
        <Picker label="Add files" icon={FilePlus} onAdd={onAdd} />
        <Picker label="Add a folder" icon={FolderPlus} onAdd={onAdd} isForFolder />
      </div>
      {files.size === 0 ? (
        <p className="drop-hint muted">
          Drop files or folders anywhere on this page. Those that the spec names by path are uploaded, with their side
          files.
        </p>
      ) : (
        <div>
          {specsFirst.slice(0, MOST_LISTED).map(([path, file]) => (
            <div key={path} className="row dropped-file">
              <span className="mono clip grow" title={path}>
                {path}
              </span>
              {isSpecFile(path) && (
                <Button variant="quiet" onClick={() => open.mutate([path, file])}>
                  Open
                </Button>
              )}
              <span className="muted nowrap">{fileSize(file.size)}</span>
            </div>
          ))}
          <div className="row dropped-file">
            <span className="grow muted">{counted(files.size, "file")}</span>
            <Button variant="quiet" onClick={onClear}>
              Remove all
            </Button>
          </div>
        </div>
      )}
    </section>
  );
}

function Picker({
  label,
  icon,
  isForFolder,
  onAdd,
}: { label: string; icon: LucideIcon; isForFolder?: boolean } & Pick<Props, "onAdd">) {
  const input = useRef<HTMLInputElement>(null);
  const take = useAction(async (files: Promise<DroppedFiles>) => {
    await onAdd(await files);
    // So that picking the same file again, once it has been mended, counts as a change.
    if (input.current) input.current.value = "";
  });
  return (
    <>
      <Button icon={icon} onClick={() => input.current?.click()}>
        {label}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...(isForFolder && { webkitdirectory: "" })}
        onChange={(event) => take.mutate(filesOf(event))}
      />
    </>
  );
}
