import type { Job, LogLine } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { ArrowDownToLine, Download } from "lucide-react";
import { Fragment, useEffect, useLayoutEffect, useRef, useState } from "react";
import { saveFile } from "../api/files.ts";
import { queries } from "../api/queries.ts";
import { useClient } from "../api/session.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { clockTime, figure } from "../ui/format.ts";

const FOLLOW_MS = 1000;
const MOST_LINES = 1000;
/** A reader who is this near the end is at the end. */
const NEAR_END_PX = 24;

/** The last lines, and then only those that are new. */
function useLog(runId: string, { id, state, updatedAt }: Job) {
  const client = useClient();
  const queryKey = ["log", runId, id];
  const query = useQuery({
    queryKey,
    queryFn: async () => {
      const known = queries.getQueryData<{ lines: LogLine[]; follow: string }>(queryKey);
      const { lines, follow } = await client.log(runId, id, known ? { cursor: known.follow } : { tail: MOST_LINES });
      return { lines: [...(known?.lines ?? []), ...lines].slice(-MOST_LINES), follow };
    },
    refetchInterval: state === "running" ? FOLLOW_MS : false,
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: a job's last lines come with its change of state.
  useEffect(() => {
    // A read that is under way may have begun before them.
    void query.refetch({ cancelRefetch: false }).then(() => query.refetch());
  }, [updatedAt]);
  return query;
}

export function JobLog({ runId, job }: { runId: string; job: Job }) {
  const client = useClient();
  const { data, error } = useLog(runId, job);
  const [isFollowing, setIsFollowing] = useState(true);
  const view = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isFollowing && data) view.current?.scrollTo({ top: view.current.scrollHeight });
  }, [isFollowing, data]);
  const save = useAction(async () => {
    const { lines } = await client.log(runId, job.id);
    await saveFile(`${job.name}.log`, new Blob(lines.map(({ time, text }) => `${time} ${text}\n`)));
  });
  const lines = data?.lines ?? [];
  return (
    <>
      <div className="row log-header">
        <h3 className="grow">{lines.length < MOST_LINES ? "Log" : `Log: the last ${figure(MOST_LINES)} lines`}</h3>
        <Button
          variant="quiet"
          icon={ArrowDownToLine}
          label="Follow the log"
          aria-pressed={isFollowing}
          onClick={() => setIsFollowing(!isFollowing)}
        />
        <Button
          variant="quiet"
          icon={Download}
          label="Download the log"
          busy={save.isPending}
          onClick={() => save.mutate()}
        />
      </div>
      <div
        ref={view}
        className="log mono"
        role="log"
        aria-label="Log"
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          setIsFollowing(scrollHeight - scrollTop - clientHeight < NEAR_END_PX)
        }
      >
        {lines.length === 0 && (
          <p className="muted">{error?.message ?? (data ? "Nothing has been logged." : "Loading…")}</p>
        )}
        {lines.map(({ attempt, number, time, text }, index) => (
          <Fragment key={`${attempt}.${number}`}>
            {job.attempts > 1 && attempt !== lines[index - 1]?.attempt && <h3>Attempt {attempt}</h3>}
            <div>
              <time dateTime={time}>{clockTime(time)}</time>
              <pre>{text}</pre>
            </div>
          </Fragment>
        ))}
      </div>
    </>
  );
}
