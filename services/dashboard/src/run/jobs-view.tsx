import type { Job, Run } from "@crowdfarm/spec/api";
import type { ComponentType } from "react";
import { useUrlState } from "../app/urls.ts";
import { Loaded } from "../ui/states.tsx";
import { JobPanel } from "./job-panel.tsx";
import { type JobNews, useJobs } from "./use-jobs.ts";

export interface JobViewProps {
  run: Run;
  jobs: Job[];
  /** A job's name. */
  selected?: string;
  onSelect: (name: string) => void;
}

/** One way of seeing a run's jobs, with the chosen job beside it. */
export function JobsView({ run, news, view: View }: { run: Run; news: JobNews; view: ComponentType<JobViewProps> }) {
  const [{ job: name }, setUrl] = useUrlState();
  const select = (job?: string) => setUrl({ job });
  return (
    <Loaded query={useJobs(run.id, news)}>
      {(jobs) => {
        const job = jobs.find((one) => one.name === name);
        return (
          <div className="split">
            <div className="fill">
              <View run={run} jobs={jobs} selected={job?.name} onSelect={select} />
            </div>
            {job && <JobPanel key={job.name} runId={run.id} job={job} onClose={() => select()} />}
          </div>
        );
      }}
    </Loaded>
  );
}
