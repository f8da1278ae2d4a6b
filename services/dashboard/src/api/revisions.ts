import type { Run } from "@crowdfarm/spec/api";
import { skipToken, useQuery } from "@tanstack/react-query";
import { useClient } from "./session.ts";

/** For its spec, which never changes. */
export function useRevision(run: Pick<Run, "show" | "shot" | "revision"> | undefined) {
  const client = useClient();
  return useQuery({
    queryKey: ["revision", run?.show, run?.shot, run?.revision],
    queryFn: run ? () => client.revision(run.show, run.shot, run.revision) : skipToken,
    staleTime: Number.POSITIVE_INFINITY,
  });
}
