import { differences } from "@crowdfarm/spec";
import { useRevision } from "../api/revisions.ts";
import { urls } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { Changes } from "../ui/changes.tsx";
import { Notice } from "../ui/notice.tsx";
import type { Base } from "./send-spec.ts";

/** The shot is no longer at the revision that this edit began from. */
export function Conflict({ base, latest, onOverwrite }: { base: Base; latest: Base; onOverwrite: () => void }) {
  const mine = useRevision(base).data;
  const theirs = useRevision(latest).data;
  return (
    <section className="stack" aria-label="Conflict">
      <Notice tone="warn">
        You began from revision {base.revision}, but the shot is at revision {latest.revision}
        {theirs?.run.user && `, by ${theirs.run.user}`}. Nothing was submitted, and your text is kept. Add to it what
        you want of these changes.
      </Notice>
      {mine && theirs && <Changes changes={differences(mine.spec, theirs.spec)} />}
      <div className="row wrap">
        <Button variant="danger" onClick={onOverwrite}>
          Submit mine over revision {latest.revision}
        </Button>
        {theirs && (
          <a href={urls.run(theirs.run.id, "revisions")} target="_blank" rel="noreferrer">
            See it in a new tab
          </a>
        )}
      </div>
    </section>
  );
}
