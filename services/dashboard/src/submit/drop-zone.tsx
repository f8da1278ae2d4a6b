import { type FileWithPath, fromEvent } from "file-selector";
import { type DragEvent, type ReactNode, type SyntheticEvent, useState } from "react";
import { useAction } from "../api/use-action.ts";
import { type DroppedFiles, tidyPath } from "./dropped-files.ts";

/** Those of a drop or of a file input's change, with all that their folders hold. */
export async function filesOf(event: SyntheticEvent): Promise<DroppedFiles> {
  const files = (await fromEvent(event)) as FileWithPath[];
  return new Map(files.map((file) => [tidyPath(file.path ?? file.name), file]));
}

const hasFiles = (event: DragEvent) => event.dataTransfer.types.includes("Files");

export function DropZone({
  onFiles,
  children,
}: {
  onFiles: (files: DroppedFiles) => Promise<void>;
  children: ReactNode;
}) {
  const [isOver, setIsOver] = useState(false);
  const take = useAction(async (files: Promise<DroppedFiles>) => onFiles(await files));
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the file pickers do the same by keyboard.
    <div
      className={isOver ? "fill drop-zone over" : "fill drop-zone"}
      onDragOver={(event) => {
        if (!hasFiles(event)) return;
        event.preventDefault();
        setIsOver(true);
      }}
      onDragLeave={() => setIsOver(false)}
      onDrop={(event) => {
        if (!hasFiles(event)) return;
        event.preventDefault();
        setIsOver(false);
        // A drop can be read only while its event lasts.
        take.mutate(filesOf(event));
      }}
    >
      {children}
    </div>
  );
}
