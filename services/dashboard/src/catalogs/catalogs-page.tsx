import type { CatalogStatus } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { LayoutGrid } from "lucide-react";
import { ETA_REFRESH_MS } from "../api/runs.ts";
import { useClient } from "../api/session.ts";
import { urls } from "../app/urls.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { dayAndTime, eta, figure } from "../ui/format.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { Progress, StateBadge } from "../ui/status.tsx";

const COLUMNS: Column<CatalogStatus>[] = [
  { title: "Catalog", width: "minmax(0, 1.5fr)", cell: ({ catalog }) => <strong>{catalog}</strong> },
  { title: "Show", width: "minmax(0, 1fr)", cell: ({ show }) => show },
  { title: "Revision", width: "64px", minor: true, cell: ({ latestRun }) => latestRun.revision },
  { title: "Characters", width: "80px", cell: ({ characters }) => figure(characters) },
  { title: "Clips", width: "56px", cell: ({ clips }) => figure(clips) },
  { title: "State", width: "88px", cell: ({ latestRun }) => <StateBadge state={latestRun.state} /> },
  { title: "Progress", width: "minmax(130px, 1.2fr)", cell: ({ latestRun }) => <Progress {...latestRun} /> },
  { title: "ETA", width: "72px", minor: true, cell: ({ latestRun }) => eta(latestRun) },
  { title: "User", width: "minmax(0, 0.7fr)", minor: true, cell: ({ latestRun }) => latestRun.user },
  {
    title: "Submitted",
    width: "96px",
    cell: ({ latestRun }) => <span className="muted">{dayAndTime(latestRun.createdAt)}</span>,
  },
];

export function CatalogsPage() {
  const client = useClient();
  const query = useQuery({
    queryKey: ["catalogs"],
    queryFn: () => client.catalogs.list(),
    refetchInterval: ETA_REFRESH_MS,
  });
  return (
    <>
      <title>Catalogs · crowdfarm</title>
      <div className="toolbar">
        <h1>Catalogs</h1>
      </div>
      <Loaded query={query}>
        {(catalogs) =>
          catalogs.length > 0 ? (
            <DataTable
              label="Catalogs"
              rows={catalogs}
              columns={COLUMNS}
              keyOf={({ show, catalog }) => `${show}\0${catalog}`}
              open={{ href: ({ latestRun }) => urls.catalog(latestRun.id) }}
            />
          ) : (
            <Empty icon={LayoutGrid} title="No catalogs yet">
              <p>
                A catalog puts every clip on every character, and shows where that goes wrong. Build one with{" "}
                <code>crowdfarm submit catalog.yaml</code>.
              </p>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
