import "./sheet.css";
import { counted } from "@crowdfarm/common";
import type { Batch, ReportRow } from "@crowdfarm/spec/api";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Download, Images } from "lucide-react";
import { blobOf, saveFile } from "../api/files.ts";
import { isLive } from "../api/runs.ts";
import { useClient } from "../api/session.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { percent } from "../ui/format.ts";
import { RUN_ROW_HEIGHT, RunTags } from "../ui/run-columns.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { StateBadge } from "../ui/status.tsx";
import { Thumbnail } from "../ui/thumbnail.tsx";
import { Comparison } from "./comparison.tsx";

/** A report compares every shot's pictures, so it is not asked for often. */
const REFRESH_MS = 10_000;

const FILES = [
  ["contact-sheet.png", "Contact sheet"],
  ["report.html", "Report"],
  ["report.csv", "CSV"],
] as const;

const COLUMNS: Column<ReportRow>[] = [
  { title: "Before", width: "64px", cell: ({ before }) => <Thumbnail run={before?.run} /> },
  { title: "After", width: "64px", cell: ({ after }) => <Thumbnail run={after?.run} /> },
  {
    title: "Shot, and pixels changed",
    width: "minmax(0, 1fr)",
    cell: ({ shot, wedge, state, after, pictureChange, staleEdits, warnings }) => (
      <>
        <div className="row">
          <strong className="clip" title={shot}>
            {shot}
          </strong>
          <RunTags run={{ wedge, approved: false }} />
          {staleEdits > 0 && (
            <span className="tag" data-tone="warn">
              stale edits
            </span>
          )}
          {warnings.length > 0 && (
            <span className="tag" data-tone="warn" title={warnings.join("\n")}>
              {counted(warnings.length, "warning")}
            </span>
          )}
        </div>
        {after ? (
          <span className="muted">{pictureChange === null ? "Not compared" : percent(pictureChange)}</span>
        ) : (
          <StateBadge state={state} />
        )}
      </>
    ),
  },
];

/** Each shot beside its last good run before the batch, the most changed first. */
export function Sheet({ batch }: { batch: Batch }) {
  const client = useClient();
  const [url, setUrl] = useUrlState();
  const query = useQuery({
    queryKey: ["report", batch.id, batch.state],
    queryFn: () => client.batchReport(batch.id),
    placeholderData: keepPreviousData,
    refetchInterval: isLive(batch) ? REFRESH_MS : false,
  });
  const save = useAction(async (file: (typeof FILES)[number][0]) =>
    saveFile(file, blobOf([await client.batchFile(batch.id, file)])),
  );
  const show = ({ run }: ReportRow) => setUrl({ run });
  return (
    <Loaded query={query}>
      {({ shots }) =>
        shots.length === 0 ? (
          <Empty icon={Images} title="This batch has no runs to compare" />
        ) : (
          <div className="sheet">
            <div className="fill">
              <DataTable
                label="Sheet"
                rows={shots}
                columns={COLUMNS}
                rowHeight={RUN_ROW_HEIGHT}
                keyOf={({ run }) => run}
                open={{ run: show }}
                opened={url.run ?? shots[0].run}
                onPoint={show}
              />
              <div className="toolbar">
                {FILES.map(([file, label]) => (
                  <Button
                    key={file}
                    icon={Download}
                    busy={save.isPending && save.variables === file}
                    onClick={() => save.mutate(file)}
                  >
                    {label}
                  </Button>
                ))}
              </div>
            </div>
            <Comparison row={shots.find(({ run }) => run === url.run) ?? shots[0]} />
          </div>
        )
      }
    </Loaded>
  );
}
