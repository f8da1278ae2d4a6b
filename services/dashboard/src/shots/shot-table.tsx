import { counted } from "@crowdfarm/common";
import type { Run } from "@crowdfarm/spec/api";
import { Clapperboard, SearchX } from "lucide-react";
import { useMemo } from "react";
import { Link } from "wouter";
import { useSession } from "../api/session.ts";
import { urls, useUrlState } from "../app/urls.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Filter } from "../ui/filter.tsx";
import { figure, versionName } from "../ui/format.ts";
import { RUN_COLUMNS, RUN_ROW_HEIGHT } from "../ui/run-columns.tsx";
import { matcher, SearchBox } from "../ui/search-box.tsx";
import { Empty } from "../ui/states.tsx";
import { byName, STATES, sorted } from "./shot-order.ts";
import { type ShotRow, type ShotRows, shotKey } from "./shot-rows.ts";

const COLUMNS: Column<ShotRow>[] = Object.entries(RUN_COLUMNS).map(([name, column]) =>
  name === "picture" ? column : { ...column, sort: name },
);

const FILTERS: { name: string; label: string; of: (run: Run) => string | null; options?: string[] }[] = [
  { name: "state", label: "State", of: (run) => run.state, options: STATES },
  { name: "sequence", label: "Sequence", of: (run) => run.sequence },
  { name: "rig", label: "Rig", of: (run) => run.rig && versionName(run.rig) },
  { name: "user", label: "User", of: (run) => run.user },
];

const searchedText = (run: Run) =>
  [run.shot, run.show, ...FILTERS.map(({ of }) => of(run)), ...Object.values(run.meta)].join(" ");

export function ShotTable({ shots, onShown }: { shots: ShotRows; onShown: (runs: Run[]) => void }) {
  const { maySubmit } = useSession();
  const [url, setUrl] = useUrlState();
  const sort = useMemo(
    () => ({ by: url.sort?.replace(/^-/, "") ?? "shot", isDescending: url.sort?.startsWith("-") ?? false }),
    [url.sort],
  );
  const all = useMemo(() => sorted(shots.values(), sort), [shots, sort]);
  const choices = useMemo(
    () => FILTERS.map(({ of, options }) => options ?? [...new Set(all.map((run) => of(run) ?? ""))].sort(byName)),
    [all],
  );
  const rows = useMemo(() => {
    const matches = matcher(url.q);
    const chosen = FILTERS.filter(({ name }) => url[name]);
    return all.filter(
      (run) => chosen.every(({ name, of }) => of(run) === url[name]) && (!url.q || matches(searchedText(run))),
    );
  }, [all, url]);

  if (all.length === 0) {
    return (
      <Empty icon={Clapperboard} title="No shots yet">
        <p>A shot appears here as soon as it is submitted.</p>
        {maySubmit && <Link href={urls.submit()}>Submit a shot</Link>}
      </Empty>
    );
  }
  return (
    <>
      <div className="toolbar">
        <SearchBox label="Search shots" value={url.q ?? ""} onChange={(q) => setUrl({ q })} />
        {FILTERS.map(({ name, label }, index) => (
          <Filter
            key={name}
            label={label}
            value={url[name]}
            options={choices[index]}
            onChange={(value) => setUrl({ [name]: value })}
          />
        ))}
        <output className="push muted">
          {rows.length < all.length && `${figure(rows.length)} of `}
          {counted(all.length, "shot")}
        </output>
      </div>
      {rows.length === 0 ? (
        <Empty icon={SearchX} title="No shot matches">
          <Link href={urls.shots({ show: url.show })}>Clear the search and filters</Link>
        </Empty>
      ) : (
        <DataTable
          label="Shots"
          rows={rows}
          columns={COLUMNS}
          rowHeight={RUN_ROW_HEIGHT}
          keyOf={shotKey}
          open={{ href: ({ id }) => urls.run(id) }}
          query={JSON.stringify(url)}
          sort={sort}
          onSort={({ by, isDescending }) => setUrl({ sort: `${isDescending ? "-" : ""}${by}` })}
          onShown={onShown}
        />
      )}
    </>
  );
}
