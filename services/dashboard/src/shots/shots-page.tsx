import { useUrlState } from "../app/urls.ts";
import { Loaded } from "../ui/states.tsx";
import { ShotTable } from "./shot-table.tsx";
import { ShowList } from "./show-list.tsx";
import { useShots } from "./use-shots.ts";

export function ShotsPage() {
  const [{ show }] = useUrlState();
  const { query, onShown } = useShots(show);
  return (
    <div className="split">
      <title>{`${show ?? "Shots"} · crowdfarm`}</title>
      <ShowList current={show} />
      <div className="fill">
        <Loaded query={query}>{({ rows }) => <ShotTable key={show} shots={rows} onShown={onShown} />}</Loaded>
      </div>
    </div>
  );
}
