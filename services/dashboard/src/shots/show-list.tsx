import { useQuery } from "@tanstack/react-query";
import { ETA_REFRESH_MS } from "../api/runs.ts";
import { useClient } from "../api/session.ts";
import { urls } from "../app/urls.ts";
import { eta, figure } from "../ui/format.ts";
import { SideLink, SideList } from "../ui/side-list.tsx";
import { StateBar } from "../ui/status.tsx";

export function ShowList({ current }: { current?: string }) {
  const client = useClient();
  const { data: shows = [] } = useQuery({
    queryKey: ["shows"],
    queryFn: () => client.shows(),
    refetchInterval: ETA_REFRESH_MS,
  });
  return (
    <SideList label="Shows">
      <h3>Shows</h3>
      <SideLink href={urls.shots()} isCurrent={current === undefined}>
        <strong>All shows</strong>
      </SideLink>
      {shows.map(({ show, shots, approvedShots, shotsByState: { succeeded, ...others }, etaSeconds }) => (
        <SideLink key={show} href={urls.shots({ show })} isCurrent={show === current}>
          <span className="row">
            <strong className="clip grow" title={show}>
              {show}
            </strong>
            <small>{figure(shots)}</small>
          </span>
          <StateBar counts={{ succeeded, ...others }} />
          <small>
            {figure(succeeded)} done ·{" "}
            {etaSeconds === null ? `${figure(approvedShots)} approved` : `${eta({ etaSeconds })} left`}
          </small>
        </SideLink>
      ))}
    </SideList>
  );
}
