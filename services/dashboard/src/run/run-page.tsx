import type { Job, Run } from "@crowdfarm/spec/api";
import { Archive } from "lucide-react";
import { useState } from "react";
import { useLiveRun } from "../api/runs.ts";
import { urls } from "../app/urls.ts";
import { CatalogResults } from "../catalogs/results.tsx";
import { Review } from "../review/review.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { JobGraph } from "./graph/job-graph.tsx";
import { JobTable } from "./job-table.tsx";
import { JobsView } from "./jobs-view.tsx";
import { Results } from "./results.tsx";
import { Revisions } from "./revisions.tsx";
import { RunHeader, RunNotices } from "./run-header.tsx";
import { Timeline } from "./timeline.tsx";
import { type JobNews, withNews } from "./use-jobs.ts";

const TABS = {
  graph: "Graph",
  jobs: "Jobs",
  timeline: "Timeline",
  results: "Results",
  review: "Review",
  revisions: "Revisions",
};

const CATALOG_TABS = {
  coverage: "Coverage",
  sheets: "Sheets",
  faults: "Faults",
  files: "Files",
  jobs: "Jobs",
  timeline: "Timeline",
};

export function RunPage({ id, tab: given }: { id: string; tab?: string }) {
  const [news, setNews] = useState<JobNews>(new Map());
  const query = useLiveRun(id, (jobs: Job[]) => setNews((known) => withNews(known, jobs)));
  const isCatalog = query.data?.kind === "catalog";
  // A catalog's graph is too wide to draw, so a link to one of its jobs opens the table.
  const tab = isCatalog ? (given === "graph" ? "jobs" : (given ?? "coverage")) : (given ?? "graph");
  const tabs = Object.entries(isCatalog ? CATALOG_TABS : TABS).map(([name, label]) => ({
    label,
    href: (isCatalog ? urls.catalog : urls.run)(id, name),
    isCurrent: name === tab,
  }));
  return (
    <Loaded query={query}>
      {(run) => (
        <>
          <RunHeader run={run} />
          <Tabs tabs={tabs} note={run.waitingFor && `Waiting for ${run.waitingFor}`} />
          <RunNotices run={run} />
          <div className="fill">
            <RunTab run={run} tab={tab} news={news} />
          </div>
        </>
      )}
    </Loaded>
  );
}

function RunTab({ run, tab, news }: { run: Run; tab: string; news: JobNews }) {
  if (run.kind === "shot" && tab === "revisions") return <Revisions run={run} />;
  if (run.collectedAt) {
    return (
      <Empty icon={Archive} title="Its jobs and files were cleared away">
        <p>Submit its spec again to get them back.</p>
      </Empty>
    );
  }
  if (run.kind === "catalog" && tab !== "jobs" && tab !== "timeline") return <CatalogResults run={run} tab={tab} />;
  if (tab === "review") return <Review run={run} />;
  if (tab === "results") return <Results run={run} />;
  return <JobsView run={run} news={news} view={tab === "jobs" ? JobTable : tab === "timeline" ? Timeline : JobGraph} />;
}
