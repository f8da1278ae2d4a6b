import { counted } from "@crowdfarm/common";
import "./workers.css";
import { useQuery } from "@tanstack/react-query";
import { Server } from "lucide-react";
import { useClient } from "../api/session.ts";
import { useUrlState } from "../app/urls.ts";
import { matcher, SearchBox } from "../ui/search-box.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { WorkerCard } from "./worker-card.tsx";

const REFRESH_MS = 2000;

export function WorkersPage() {
  const client = useClient();
  const [{ q = "" }, setUrl] = useUrlState();
  const query = useQuery({
    queryKey: ["workers"],
    queryFn: () => client.workers(),
    refetchInterval: REFRESH_MS,
    // A job's time goes on while the answer stays the same.
    structuralSharing: false,
  });
  const matches = matcher(q);
  return (
    <>
      <title>Workers · crowdfarm</title>
      <Loaded query={query}>
        {(workers) => {
          const slots = workers.reduce((sum, worker) => sum + (worker.state === "active" ? worker.slots : 0), 0);
          const shown = workers.filter(({ name, state, tags }) => matches([name, state, ...tags].join(" ")));
          return (
            <>
              <div className="toolbar">
                <h1>Workers</h1>
                <span className="grow muted">
                  {counted(workers.flatMap(({ jobs }) => jobs).length, "job")} running · {counted(slots, "active slot")}
                </span>
                <SearchBox label="Search workers" value={q} onChange={(text) => setUrl({ q: text })} />
              </div>
              {shown.length > 0 ? (
                <div className="workers">
                  {shown.map((worker) => (
                    <WorkerCard key={worker.name} worker={worker} />
                  ))}
                </div>
              ) : (
                <Empty icon={Server} title={q ? "No worker matches" : "No workers yet"}>
                  {!q && (
                    <p>
                      Start one with <code>crowdfarm worker</code>.
                    </p>
                  )}
                </Empty>
              )}
            </>
          );
        }}
      </Loaded>
    </>
  );
}
