import type { Run } from "@crowdfarm/spec/api";
import type { Column } from "./data-table.tsx";
import { dayAndTime, eta, versionName } from "./format.ts";
import { Progress, StateBadge } from "./status.tsx";
import { Thumbnail } from "./thumbnail.tsx";

/** Tall enough for a thumbnail. */
export const RUN_ROW_HEIGHT = 45;

/** `pictured` is the run whose thumbnail stands for it, if that is another. */
type Row = Run & { pictured?: string };

/** The columns from which each table of runs takes its own. */
export const RUN_COLUMNS = {
  picture: {
    title: "Picture",
    width: "64px",
    cell: ({ id, state, pictured }) => <Thumbnail run={state === "succeeded" ? id : pictured} />,
  },
  shot: {
    title: "Shot",
    width: "minmax(110px, 2fr)",
    cell: (run) => (
      <>
        <div className="row">
          <strong className="clip" title={run.shot}>
            {run.shot}
          </strong>
          <RunTags run={run} />
        </div>
        <div className="clip muted">{[run.show, run.sequence, `r${run.revision}`].filter(Boolean).join(" · ")}</div>
      </>
    ),
  },
  state: { title: "State", width: "88px", cell: ({ state }) => <StateBadge state={state} /> },
  progress: { title: "Progress", width: "minmax(90px, 1.3fr)", cell: (run) => <Progress {...run} /> },
  eta: { title: "ETA", width: "60px", cell: (run) => <span title={run.waitingFor ?? undefined}>{eta(run)}</span> },
  rig: { title: "Rig", width: "minmax(70px, 1fr)", cell: ({ rig }) => versionName(rig) },
  user: { title: "User", width: "minmax(50px, 0.7fr)", cell: ({ user }) => user },
  updated: {
    title: "Updated",
    width: "96px",
    minor: true,
    cell: ({ updatedAt }) => <span className="muted">{dayAndTime(updatedAt)}</span>,
  },
} satisfies Record<string, Column<Row>>;

export function RunTags({ run: { approved, wedge } }: { run: Pick<Run, "approved" | "wedge"> }) {
  const values = Object.entries(wedge ?? {}).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return (
    <>
      {approved && (
        <span className="tag" data-tone="good">
          approved
        </span>
      )}
      {wedge && <span className="tag">{values.join(" ") || "rerun"}</span>}
    </>
  );
}
