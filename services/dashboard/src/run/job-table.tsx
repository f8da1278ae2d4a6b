import { counted } from "@crowdfarm/common";
import type { Job } from "@crowdfarm/spec/api";
import { SearchX } from "lucide-react";
import { useUrlState } from "../app/urls.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Filter } from "../ui/filter.tsx";
import { elapsed, mebibytes, timeSpan } from "../ui/format.ts";
import { matcher, SearchBox } from "../ui/search-box.tsx";
import { Empty } from "../ui/states.tsx";
import { StateBadge } from "../ui/status.tsx";
import type { JobViewProps } from "./jobs-view.tsx";
import { standing, tally } from "./use-jobs.ts";

const COLUMNS: Column<Job>[] = [
  {
    title: "Job",
    width: "minmax(140px, 3fr)",
    cell: ({ name }) => (
      <span className="mono" title={name}>
        {name}
      </span>
    ),
  },
  { title: "State", width: "88px", cell: (job) => <StateBadge state={standing(job)} /> },
  { title: "Worker", width: "minmax(60px, 1fr)", cell: ({ worker }) => worker },
  { title: "Time", width: "70px", cell: elapsed },
  { title: "Attempts", width: "70px", minor: true, cell: ({ attempts }) => attempts },
  { title: "CPU", width: "70px", minor: true, cell: ({ cpuMs }) => timeSpan(cpuMs) },
  { title: "Memory", width: "70px", minor: true, cell: ({ peakMemoryMb }) => mebibytes(peakMemoryMb) },
];

export function JobTable({ jobs, selected, onSelect }: JobViewProps) {
  const [{ q = "", state }, setUrl] = useUrlState();
  const matches = matcher(q);
  const rows = jobs.filter((job) => (!state || standing(job) === state) && matches(`${job.name} ${job.worker ?? ""}`));
  return (
    <>
      <div className="toolbar">
        <SearchBox label="Search jobs" value={q} onChange={(text) => setUrl({ q: text })} />
        <Filter
          label="State"
          value={state}
          options={Object.keys(tally(jobs))}
          onChange={(value) => setUrl({ state: value })}
        />
        <output className="push muted">{counted(rows.length, "job")}</output>
      </div>
      {rows.length === 0 ? (
        <Empty icon={SearchX} title="No job matches" />
      ) : (
        <DataTable
          label="Jobs"
          rows={rows}
          columns={COLUMNS}
          keyOf={({ name }) => name}
          opened={selected}
          query={`${state} ${q}`}
          open={{ run: ({ name }) => onSelect(name) }}
        />
      )}
    </>
  );
}
