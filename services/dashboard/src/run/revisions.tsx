import { differences, toYaml } from "@crowdfarm/spec";
import type { Run } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { useRevision } from "../api/revisions.ts";
import { ETA_REFRESH_MS } from "../api/runs.ts";
import { useClient } from "../api/session.ts";
import { urls } from "../app/urls.ts";
import { Changes } from "../ui/changes.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { RUN_COLUMNS, RUN_ROW_HEIGHT, RunTags } from "../ui/run-columns.tsx";
import { Loaded } from "../ui/states.tsx";

const MOST_LISTED = 1000;
const { picture, state, rig, user, updated } = RUN_COLUMNS;

export function Revisions({ run }: { run: Run }) {
  const client = useClient();
  const { show, shot } = run;
  const query = useQuery({
    queryKey: ["revisions", show, shot],
    queryFn: async () => (await client.runs({ show, shot, limit: MOST_LISTED })).items,
    refetchInterval: ETA_REFRESH_MS,
  });
  const revision: Column<Run> = {
    title: "Revision",
    width: "minmax(110px, 1.5fr)",
    cell: (row) => (
      <span className="row">
        <strong>r{row.revision}</strong>
        {row.id === run.id && (
          <span className="tag" data-tone="info">
            this
          </span>
        )}
        <RunTags run={row} />
      </span>
    ),
  };
  return (
    <Loaded query={query}>
      {(runs) => (
        <div className="split">
          <DataTable
            label="Revisions"
            rows={runs}
            columns={[picture, revision, state, rig, user, updated]}
            rowHeight={RUN_ROW_HEIGHT}
            keyOf={({ id }) => id}
            opened={run.id}
            open={{ href: ({ id }) => urls.run(id, "revisions") }}
          />
          <aside className="side-panel" aria-label="Spec">
            <Spec run={run} earlier={runs.find((other) => other.revision < run.revision && other.wedge === null)} />
          </aside>
        </div>
      )}
    </Loaded>
  );
}

function Spec({ run, earlier }: { run: Run; earlier?: Run }) {
  const before = useRevision(earlier).data;
  return (
    <Loaded query={useRevision(run)}>
      {({ spec, resolved }) => (
        <div className="scroll">
          {before && (
            <section className="stack">
              <h3>Changes from r{before.revision}</h3>
              <Changes changes={differences(before.resolved, resolved)} />
            </section>
          )}
          <section className="stack">
            <h3>Spec</h3>
            <pre>{toYaml(spec)}</pre>
          </section>
        </div>
      )}
    </Loaded>
  );
}
