import type { Entry } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { Boxes, SearchX } from "lucide-react";
import { useClient } from "../api/session.ts";
import { urls, useUrlState } from "../app/urls.ts";
import { SideLink, SideList } from "../ui/side-list.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { EntryView } from "./entry-view.tsx";
import { KINDS, type Kind } from "./kinds.ts";

/** Rigs or library assets, which have versions and a blessing alike. */
export function EntriesPage({ kind }: { kind: Kind }) {
  const client = useClient();
  const query = useQuery({ queryKey: [kind], queryFn: () => client[kind].list() });
  const tabs = (["rigs", "library"] as const).map((one) => ({
    label: KINDS[one].title,
    href: urls.entry(one),
    isCurrent: one === kind,
  }));
  return (
    <>
      <title>{`${KINDS[kind].title} · crowdfarm`}</title>
      <Tabs tabs={tabs} />
      <Loaded query={query}>{(entries) => <Entries kind={kind} entries={entries} />}</Loaded>
    </>
  );
}

function Entries({ kind, entries }: { kind: Kind; entries: Entry[] }) {
  const [{ name, show }] = useUrlState();
  const { title, noun, command } = KINDS[kind];
  if (entries.length === 0) {
    return (
      <Empty icon={Boxes} title={`No ${noun}s yet`}>
        <p>
          Publish one with <code>{command}</code>.
        </p>
      </Empty>
    );
  }
  // A show's own hides the studio's.
  const named = (owner?: string | null) => entries.find((entry) => entry.name === name && entry.show === owner);
  const current = name === undefined ? entries[0] : (named(show) ?? named(null));
  return (
    <div className="split">
      <SideList label={title}>
        {entries.map((entry) => (
          <SideLink
            key={`${entry.show}/${entry.name}`}
            href={urls.entry(kind, { name: entry.name, show: entry.show })}
            isCurrent={entry === current}
          >
            <strong className="clip">{entry.name}</strong>
            <small className="clip">
              {entry.show ?? "Studio"} · {entry.blessed === null ? "none" : `v${entry.blessed}`} blessed
            </small>
          </SideLink>
        ))}
      </SideList>
      {current ? (
        <EntryView key={`${current.show}/${current.name}`} kind={kind} entry={current} />
      ) : (
        <Empty icon={SearchX} title={`There is no ${noun} named ${name}`} />
      )}
    </div>
  );
}
