import { decodeText } from "@crowdfarm/common";
import type { CatalogManifest, Run } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { Hourglass } from "lucide-react";
import { Link } from "wouter";
import { useClient } from "../api/session.ts";
import { urls } from "../app/urls.ts";
import { Downloads } from "../run/downloads.tsx";
import { Notice } from "../ui/notice.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Coverage } from "./coverage.tsx";
import { Pairs } from "./pairs.tsx";
import { Sheets } from "./sheets.tsx";

export function CatalogResults({ run, tab }: { run: Run; tab: string }) {
  if (run.state === "succeeded") return tab === "files" ? <Files run={run} /> : <InventoryTab run={run} tab={tab} />;
  return (
    <Empty icon={Hourglass} title="No inventory yet">
      <p>
        It comes when the run has succeeded. <Link href={urls.catalog(run.id, "jobs")}>See its jobs.</Link>
      </p>
    </Empty>
  );
}

function InventoryTab({ run, tab }: { run: Run; tab: string }) {
  const client = useClient();
  const query = useQuery({
    queryKey: ["inventory", run.id],
    queryFn: () => client.catalogs.inventory(run.id),
    staleTime: Number.POSITIVE_INFINITY,
    structuralSharing: false,
  });
  const View = tab === "sheets" ? Sheets : tab === "faults" ? Pairs : Coverage;
  return <Loaded query={query}>{(inventory) => <View runId={run.id} inventory={inventory} />}</Loaded>;
}

function Files({ run }: { run: Run }) {
  const client = useClient();
  const query = useQuery({
    queryKey: ["manifest", run.id],
    queryFn: async (): Promise<CatalogManifest> => JSON.parse(decodeText(await client.manifest(run.id))),
    staleTime: Number.POSITIVE_INFINITY,
  });
  return (
    <Loaded query={query}>
      {({ files, warnings }) => (
        <>
          {warnings.length > 0 && (
            <Notice tone="warn" banner>
              {warnings.join("\n")}
            </Notice>
          )}
          <Downloads run={run} files={files} />
        </>
      )}
    </Loaded>
  );
}
