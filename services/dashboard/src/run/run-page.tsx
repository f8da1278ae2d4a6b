import { useLiveRun } from "../api/runs.ts";
import { urls } from "../app/urls.ts";
import { Review } from "../review/review.tsx";
import { Loaded } from "../ui/states.tsx";
import { StateBadge } from "../ui/status.tsx";
import { Tabs } from "../ui/tabs.tsx";

export function RunPage({ id, tab }: { id: string; tab?: string }) {
  return (
    <Loaded query={useLiveRun(id)}>
      {(run) => (
        <>
          <header className="toolbar">
            <h1>{run.shot}</h1>
            <StateBadge state={run.state} />
          </header>
          <Tabs tabs={[{ label: "Review", href: urls.run(id, "review"), isCurrent: tab === "review" }]} />
          <div className="fill">{tab === "review" && <Review run={run} />}</div>
        </>
      )}
    </Loaded>
  );
}
