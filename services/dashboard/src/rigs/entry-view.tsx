import "./entry-view.css";
import { differences, toYaml } from "@crowdfarm/spec";
import type { Entry } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { BadgeCheck, Share2 } from "lucide-react";
import { useState } from "react";
import { queries } from "../api/queries.ts";
import { useClient, useMayChange, useSession } from "../api/session.ts";
import { useUrlState } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { Changes } from "../ui/changes.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { dayAndTime, versionName } from "../ui/format.ts";
import { Loaded } from "../ui/states.tsx";
import { contentOf, type Kind, type Version } from "./kinds.ts";
import { Redistribute } from "./redistribute.tsx";

const COLUMNS: Column<Version>[] = [
  {
    title: "Version",
    width: "100px",
    cell: ({ version, blessed }) => (
      <span className="row">
        <strong>v{version}</strong>
        {blessed && (
          <span className="tag" data-tone="good">
            blessed
          </span>
        )}
      </span>
    ),
  },
  { title: "Description", width: "minmax(0, 4fr)", cell: ({ description }) => description },
  { title: "User", width: "minmax(0, 1fr)", cell: ({ user }) => user },
  {
    title: "Published",
    width: "96px",
    cell: ({ createdAt }) => <span className="muted">{dayAndTime(createdAt)}</span>,
  },
];

export function EntryView({ kind, entry: { name, show } }: { kind: Kind; entry: Entry }) {
  const client = useClient();
  const [url, setUrl] = useUrlState();
  const query = useQuery<Version[]>({
    queryKey: [kind, name, show],
    queryFn: () => client[kind].versions(name, show ?? undefined),
  });
  return (
    <div className="fill entry-view">
      <Loaded query={query}>
        {(versions) => {
          const numbered = (text?: string) => versions.find(({ version }) => String(version) === text);
          const chosen = numbered(url.version) ?? versions[0];
          const others = versions.filter((other) => other !== chosen);
          const base = numbered(url.from) ?? others.find(({ version }) => version < chosen.version) ?? others.at(-1);
          return (
            <>
              <DataTable
                label="Versions"
                rows={versions}
                columns={COLUMNS}
                keyOf={versionName}
                opened={versionName(chosen)}
                open={{ run: ({ version }) => setUrl({ name, show, version, from: undefined }) }}
              />
              <VersionBar kind={kind} version={chosen} />
              <div className="scroll">
                {base && (
                  <section className="stack">
                    <label className="row">
                      <h3>Changes from</h3>
                      <select value={base.version} onChange={(event) => setUrl({ from: event.target.value })}>
                        {others.map(({ version }) => (
                          <option key={version} value={version}>
                            v{version}
                          </option>
                        ))}
                      </select>
                    </label>
                    <Changes changes={differences(contentOf(base), contentOf(chosen))} />
                  </section>
                )}
                <pre className="card">{toYaml(contentOf(chosen))}</pre>
              </div>
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

function VersionBar({ kind, version }: { kind: Kind; version: Version }) {
  const { client, maySubmit } = useSession();
  const mayBless = useMayChange(version.show);
  const [isRedistributing, setIsRedistributing] = useState(false);
  async function bless() {
    await client[kind].bless(version.name, version.version, version.show ?? undefined);
    await queries.invalidateQueries({ queryKey: [kind] });
  }
  return (
    <div className="toolbar">
      <h1 className="clip grow">{versionName(version)}</h1>
      {mayBless && !version.blessed && (
        <ConfirmButton
          label="Bless"
          icon={BadgeCheck}
          question={`Bless ${versionName(version)}?`}
          answer="Bless it"
          act={bless}
        >
          <p>Shots that are not pinned will follow this version when they are next submitted. Nothing runs now.</p>
        </ConfirmButton>
      )}
      {maySubmit && (
        <Button variant="primary" icon={Share2} onClick={() => setIsRedistributing(true)}>
          Redistribute
        </Button>
      )}
      {isRedistributing && <Redistribute kind={kind} version={version} onClose={() => setIsRedistributing(false)} />}
    </div>
  );
}
