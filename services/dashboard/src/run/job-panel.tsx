import "./job-panel.css";
import type { Job } from "@crowdfarm/spec/api";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { ETA_REFRESH_MS } from "../api/runs.ts";
import { useClient } from "../api/session.ts";
import { Button } from "../ui/button.tsx";
import { Facts } from "../ui/facts.tsx";
import { clockTime, elapsed, mebibytes, timeSpan } from "../ui/format.ts";
import { useKeys } from "../ui/keys.ts";
import { Notice } from "../ui/notice.tsx";
import { StateBadge } from "../ui/status.tsx";
import { JobLog } from "./job-log.tsx";
import { standing } from "./use-jobs.ts";

export function JobPanel({ runId, job, onClose }: { runId: string; job: Job; onClose: () => void }) {
  const client = useClient();
  const { data, error } = useQuery({
    queryKey: ["job", runId, job.id, job.updatedAt],
    queryFn: () => client.job(runId, job.id),
    placeholderData: keepPreviousData,
    // What it waits for changes without an event.
    refetchInterval: job.state === "waiting" || job.state === "ready" ? ETA_REFRESH_MS : false,
  });
  useKeys("Job", [{ keys: ["Escape"], does: "Close the job", run: onClose }]);
  return (
    <aside className="side-panel job-panel" aria-label="Job">
      <header className="toolbar">
        <h2 className="mono grow clip" title={job.name}>
          {job.name}
        </h2>
        <StateBadge state={standing(job)} />
        <Button variant="quiet" icon={X} label="Close the job" onClick={onClose} />
      </header>
      <div className="stack">
        {error && <Notice tone="bad">{error.message}</Notice>}
        {job.error && <Notice tone="bad">{job.error}</Notice>}
        {data?.waitingFor && <p className="muted">It has not started: {data.waitingFor}.</p>}
        {standing(job) === "cached" && (
          <p className="muted">Its result was there already. What follows is an earlier run's work.</p>
        )}
        {data?.history.map((attempt) => (
          <section key={attempt.number} className="attempt">
            <div className="row">
              <strong>Attempt {attempt.number}</strong>
              <span className="muted clip grow">on {attempt.worker}</span>
              <StateBadge state={attempt.state} />
            </div>
            <Facts
              facts={{
                At: attempt.startedAt && clockTime(attempt.startedAt),
                Took: attempt.finishedAt && elapsed(attempt),
                CPU: attempt.cpuMs !== null && timeSpan(attempt.cpuMs),
                Memory: attempt.peakMemoryMb !== null && mebibytes(attempt.peakMemoryMb),
                Fault: attempt.fault,
              }}
            />
            {attempt.error !== job.error && <pre className="muted">{attempt.error}</pre>}
          </section>
        ))}
      </div>
      <JobLog runId={runId} job={job} />
    </aside>
  );
}
