import { counted } from "@crowdfarm/common";
import type { Manifest } from "@crowdfarm/spec";
import type { Run } from "@crowdfarm/spec/api";
import { downloadZip } from "client-zip";
import { Download, FolderDown } from "lucide-react";
import { saveFile } from "../api/files.ts";
import { useClient } from "../api/session.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { fileSize } from "../ui/format.ts";

interface Listed {
  path: string;
  /** The manifest does not give its own. */
  bytes: number | null;
}

const COLUMNS: Column<Listed>[] = [
  {
    title: "File",
    width: "minmax(0, 1fr)",
    cell: ({ path }) => (
      <span className="mono" title={path}>
        {path}
      </span>
    ),
  },
  { title: "Size", width: "64px", cell: ({ bytes }) => <span className="muted">{fileSize(bytes)}</span> },
  {
    title: "",
    width: "14px",
    cell: () => (
      <span className="row muted">
        <Download size={14} />
      </span>
    ),
  },
];

const depth = ({ path }: Listed) => path.split("/").length;

export function Downloads({ run, files }: { run: Run; files: Manifest["files"] }) {
  const client = useClient();
  const rows: Listed[] = [{ path: "manifest.json", bytes: null }, ...files.toSorted((a, b) => depth(a) - depth(b))];
  const saveOne = useAction((path: string) => saveFile(path.replace(/.*\//, ""), client.file(run.id, path)));
  const saveAll = useAction(async () => {
    const zip = downloadZip(rows.map(({ path }) => ({ name: path, input: client.file(run.id, path) })));
    await saveFile(`${run.shot}_r${run.revision}.zip`, await zip.blob());
  });
  return (
    <div className="fill">
      <div className="toolbar">
        <span className="grow muted">
          {counted(rows.length, "file")}, {fileSize(files.reduce((sum, { bytes }) => sum + bytes, 0))}
        </span>
        <Button icon={FolderDown} busy={saveAll.isPending || saveOne.isPending} onClick={() => saveAll.mutate()}>
          Download all
        </Button>
      </div>
      <DataTable
        label="Files"
        rows={rows}
        columns={COLUMNS}
        keyOf={({ path }) => path}
        open={{ run: ({ path }) => saveOne.mutate(path) }}
      />
    </div>
  );
}
