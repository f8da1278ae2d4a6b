import type { EditRequest, Run } from "@crowdfarm/spec/api";
import { useMutation, useQuery } from "@tanstack/react-query";
import { statusOf } from "../api/errors.ts";
import { rememberRun } from "../api/runs.ts";
import { useClient } from "../api/session.ts";
import { toast } from "../ui/toasts.tsx";

const LATEST_REFRESH_MS = 5000;

export interface Editing {
  isBusy: boolean;
  change(request: EditRequest, then?: () => void): void;
  undo(): void;
}

/** Each change builds on this run's revision, so one that somebody else has overtaken is refused. */
export function useEditing(run: Run, open: (runId: string) => void): { editing: Editing; later: Run | undefined } {
  const client = useClient();
  const { show, shot, revision: basedOn } = run;
  const status = useQuery({
    queryKey: ["latest", show, shot],
    queryFn: () => client.shot(show, shot),
    refetchInterval: LATEST_REFRESH_MS,
  });
  const revise = useMutation({
    mutationFn: ({ send }: { send(): Promise<Run>; done?(): void }) => send(),
    onSuccess(made, { done }) {
      done?.();
      rememberRun(made);
      open(made.id);
    },
    onError(error) {
      const isConflict = statusOf(error) === 412;
      if (isConflict) void status.refetch();
      const conflict =
        "Somebody has changed the shot since this revision, so nothing was edited. Open the latest, where your selection is kept.";
      toast(isConflict ? conflict : error.message, "bad");
    },
  });
  const latest = status.data?.latestRun;
  return {
    later: latest && (latest.revision > basedOn || run.wedge) ? latest : undefined,
    editing: {
      isBusy: revise.isPending,
      change: (request, done) =>
        revise.mutate({ send: () => client.review.edit(show, shot, request, { basedOn }), done }),
      undo: () => revise.mutate({ send: () => client.review.undo(show, shot, {}, { basedOn }) }),
    },
  };
}
