import "./timeline.css";
import { groupBy } from "@crowdfarm/common";
import type { RunAttempt } from "@crowdfarm/spec/api";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartGantt } from "lucide-react";
import { isLive } from "../api/runs.ts";
import { useClient } from "../api/session.ts";
import { timeSpan } from "../ui/format.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import type { JobViewProps } from "./jobs-view.tsx";
import { intoLanes } from "./lanes.ts";

const REFRESH_MS = 2000;
const TICKS = [0, 0.25, 0.5, 0.75];
/** In degrees. It keeps any number of hues apart. */
const GOLDEN_ANGLE = 137.5;

export function Timeline(props: JobViewProps) {
  const { run } = props;
  const client = useClient();
  const query = useQuery({
    queryKey: ["attempts", run.id, run.state],
    queryFn: async () => ({ attempts: await client.attempts(run.id), now: Date.now() }),
    placeholderData: keepPreviousData,
    refetchInterval: isLive(run) ? REFRESH_MS : false,
  });
  return (
    <Loaded query={query}>
      {(data) =>
        data.attempts.length > 0 ? (
          <Chart {...props} {...data} />
        ) : (
          <Empty icon={ChartGantt} title={run.state === "succeeded" ? "Every job was cached" : "No job has started"} />
        )
      }
    </Loaded>
  );
}

function Chart({ attempts, now, jobs, selected, onSelect }: JobViewProps & { attempts: RunAttempt[]; now: number }) {
  const spans = attempts.map((attempt) => {
    const start = Date.parse(attempt.startedAt ?? "");
    return { ...attempt, start, end: Math.max(start, attempt.finishedAt ? Date.parse(attempt.finishedAt) : now) };
  });
  const first = spans.reduce((least, { start }) => Math.min(least, start), Number.POSITIVE_INFINITY);
  const length = spans.reduce((most, { end }) => Math.max(most, end - first), 1);
  const share = (milliseconds: number) => `${(100 * milliseconds) / length}%`;
  const busy = (some: typeof spans) => some.reduce((sum, { start, end }) => sum + end - start, 0);
  const stages = [...new Set(jobs.map(({ stage }) => stage))];
  const colorOf = (stage: string) => `oklch(0.72 0.09 ${250 + stages.indexOf(stage) * GOLDEN_ANGLE})`;

  return (
    <>
      <div className="toolbar">
        {[...groupBy(spans, ({ job }) => job.stage)].map(([stage, own]) => (
          <span key={stage} className="row timeline-key">
            <i style={{ background: colorOf(stage) }} /> {stage} <span className="muted">{timeSpan(busy(own))}</span>
          </span>
        ))}
      </div>
      <div className="timeline">
        <div className="axis">
          {TICKS.map((tick) => (
            <span key={tick} style={{ left: share(tick * length) }}>
              {tick === 0 ? 0 : timeSpan(Math.round(tick * length))}
            </span>
          ))}
          <span className="end">{timeSpan(length)}</span>
        </div>
        {[...groupBy(spans, ({ worker }) => worker ?? "")].map(([worker, own]) => (
          <section key={worker} aria-label={worker}>
            <header>
              <div className="clip" title={worker}>
                {worker}
              </div>
              <div className="muted">{timeSpan(busy(own))} busy</div>
            </header>
            <div className="lanes">
              {intoLanes(own).map((lane) => (
                <div key={`${lane[0].job.name} ${lane[0].number}`}>
                  {lane.map(({ job: { name, stage }, number, state, start, end }) => (
                    <button
                      key={`${name} ${number}`}
                      type="button"
                      data-state={state}
                      aria-pressed={name === selected}
                      title={`${name}, attempt ${number}: ${state}, ${timeSpan(end - start)}`}
                      style={{ left: share(start - first), width: share(end - start), backgroundColor: colorOf(stage) }}
                      onClick={() => onSelect(name)}
                    >
                      <span className="name">{name}</span>
                    </button>
                  ))}
                </div>
              ))}
            </div>
          </section>
        ))}
      </div>
    </>
  );
}
