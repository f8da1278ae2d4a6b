import type { Run } from "@crowdfarm/spec/api";
import { Link } from "wouter";
import { useSession } from "../api/session.ts";
import { urls } from "../app/urls.ts";
import { dayAndTime, elapsed, eta, versionName } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { RunTags } from "../ui/run-columns.tsx";
import { RunControls } from "./run-controls.tsx";

export function RunHeader({ run }: { run: Run }) {
  const { maySubmit } = useSession();
  const { show, sequence, rig, batch } = run;
  const trail = [{ label: show, href: run.kind === "catalog" ? urls.catalogs() : urls.shots({ show }) }];
  if (sequence) trail.push({ label: sequence, href: urls.shots({ show, sequence }) });
  const facts = {
    Revision: (
      <span className="row">
        {run.revision} <RunTags run={run} />
      </span>
    ),
    By: run.user,
    Submitted: dayAndTime(run.createdAt),
    Rig: rig && <Link href={urls.entry("rigs", { ...rig, show })}>{versionName(rig)}</Link>,
    "Part of": batch && <Link href={urls.batch(batch)}>a batch</Link>,
    Priority: run.priority,
    Took: run.startedAt && run.finishedAt && elapsed(run),
    ETA: run.etaSeconds !== null && eta(run),
  };
  return (
    <PageHeader title={run.shot} trail={trail} work={run} facts={facts}>
      {maySubmit && <RunControls run={run} />}
    </PageHeader>
  );
}

export function RunNotices({ run: { id, failure, warnings } }: { run: Run }) {
  return (
    <>
      {failure && (
        <Notice tone="bad" banner>
          <Link href={urls.run(id, "graph", { job: failure.job })}>{failure.job}</Link> failed: {failure.error}
        </Notice>
      )}
      {warnings.length > 0 && (
        <Notice tone="warn" banner>
          {warnings.map(({ field, message }) => (
            <div key={field + message}>
              <code>{field}</code> {message}
            </div>
          ))}
        </Notice>
      )}
    </>
  );
}
