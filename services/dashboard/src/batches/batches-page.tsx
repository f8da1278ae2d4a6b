import type { BatchSummary } from "@crowdfarm/spec/api";
import { useInfiniteQuery } from "@tanstack/react-query";
import { Layers } from "lucide-react";
import { Link } from "wouter";
import { ETA_REFRESH_MS } from "../api/runs.ts";
import { useClient } from "../api/session.ts";
import { urls } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { dayAndTime } from "../ui/format.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { Progress, StateBadge, StateCounts } from "../ui/status.tsx";

const COLUMNS: Column<BatchSummary>[] = [
  { title: "Batch", width: "minmax(0, 1.5fr)", cell: ({ title }) => <strong>{title}</strong> },
  { title: "Kind", width: "80px", minor: true, cell: ({ kind }) => kind },
  { title: "State", width: "88px", cell: ({ state }) => <StateBadge state={state} /> },
  { title: "Progress", width: "minmax(130px, 1.2fr)", cell: (batch) => <Progress {...batch} /> },
  {
    title: "Shots",
    width: "minmax(0, 3.5fr)",
    cell: ({ counts }) => (
      <span className="row">
        <StateCounts counts={counts} />
      </span>
    ),
  },
  { title: "User", width: "minmax(0, 0.7fr)", minor: true, cell: ({ user }) => user },
  {
    title: "Submitted",
    width: "96px",
    cell: ({ createdAt }) => <span className="muted">{dayAndTime(createdAt)}</span>,
  },
];

export function BatchesPage() {
  const client = useClient();
  const query = useInfiniteQuery({
    queryKey: ["batches"],
    queryFn: ({ pageParam }) => client.batches({ cursor: pageParam }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    refetchInterval: ETA_REFRESH_MS,
  });
  return (
    <>
      <title>Batches · crowdfarm</title>
      <div className="toolbar">
        <h1 className="grow">Batches</h1>
        {query.hasNextPage && (
          <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
            Load older
          </Button>
        )}
      </div>
      <Loaded query={query}>
        {(batches) =>
          batches.length > 0 ? (
            <DataTable
              label="Batches"
              rows={batches}
              columns={COLUMNS}
              keyOf={({ id }) => id}
              open={{ href: ({ id }) => urls.batch(id) }}
            />
          ) : (
            <Empty icon={Layers} title="No batches yet">
              <p>
                A batch is many runs from one request, such as the redistribution of a{" "}
                <Link href={urls.entry("rigs")}>rig</Link>.
              </p>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
