import type { ReportRow } from "@crowdfarm/spec/api";
import { ImageOff } from "lucide-react";
import { Link } from "wouter";
import { usePicture } from "../api/files.ts";
import { useClient } from "../api/session.ts";
import { urls } from "../app/urls.ts";
import { Facts } from "../ui/facts.tsx";
import { figure, fileSize } from "../ui/format.ts";
import { Empty, ErrorState } from "../ui/states.tsx";
import { Wipe } from "./wipe.tsx";

function usePreview(side: ReportRow["before"], frame: number | null) {
  const client = useClient();
  const read = () => client.review.picture(side?.run as string, frame as number, "preview");
  return usePicture(["wipe", side?.run, frame], "image/png", read, { enabled: side !== null && frame !== null });
}

export function Comparison({ row: { shot, run, state, before, after, frame, pictureChange } }: { row: ReportRow }) {
  // Without a change, the earlier run has no picture of this frame.
  const earlier = usePreview(pictureChange === null ? null : before, frame);
  const later = usePreview(after, frame);
  const error = earlier.error ?? later.error;
  const change = (key: "agents" | "prototypes" | "bytes", format: (value: number) => string) =>
    after && `${before ? `${format(before[key])} → ` : ""}${format(after[key])}`;
  return (
    <div className="fill">
      <div className="toolbar">
        <h2 className="clip grow">
          <Link href={urls.run(run, "review")}>{shot}</Link>
        </h2>
        <Facts
          facts={{
            Frame: frame,
            Agents: change("agents", figure),
            Prototypes: change("prototypes", figure),
            Scene: change("bytes", fileSize),
          }}
        />
      </div>
      {error ? (
        <ErrorState error={error} />
      ) : after && frame !== null ? (
        <Wipe
          before={
            before && pictureChange !== null ? { url: earlier.url, label: `Before · r${before.revision}` } : undefined
          }
          after={{ url: later.url, label: `After · r${after.revision}` }}
        />
      ) : (
        <Empty icon={ImageOff} title={after ? "This shot has no preview" : `No picture: its run is ${state}`} />
      )}
    </div>
  );
}
