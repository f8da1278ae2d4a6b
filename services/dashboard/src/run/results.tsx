import "./results.css";
import { decodeText } from "@crowdfarm/common";
import type { Manifest } from "@crowdfarm/spec";
import type { Run } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { Hourglass } from "lucide-react";
import { useClient } from "../api/session.ts";
import { Notice } from "../ui/notice.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Downloads } from "./downloads.tsx";
import { Funnel } from "./funnel.tsx";

export function Results({ run }: { run: Run }) {
  const client = useClient();
  const isReady = run.state === "succeeded";
  const query = useQuery({
    queryKey: ["manifest", run.id],
    queryFn: async (): Promise<Manifest> => JSON.parse(decodeText(await client.manifest(run.id))),
    enabled: isReady,
    staleTime: Number.POSITIVE_INFINITY,
  });
  if (!isReady) {
    return (
      <Empty icon={Hourglass} title="No results yet">
        <p>The figures and files come when the run has succeeded.</p>
      </Empty>
    );
  }
  return (
    <Loaded query={query}>
      {(manifest) => (
        <div className="results">
          <div className="scroll">
            {manifest.warnings.length > 0 && <Notice tone="warn">{manifest.warnings.join("\n")}</Notice>}
            <Funnel manifest={manifest} />
          </div>
          <Downloads run={run} files={manifest.files} />
        </div>
      )}
    </Loaded>
  );
}
