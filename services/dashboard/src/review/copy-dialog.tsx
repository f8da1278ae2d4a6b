import type { Run } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useClient } from "../api/session.ts";
import { useAction } from "../api/use-action.ts";
import { navigate, urls } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import { Loading } from "../ui/states.tsx";

/** A dry run finds the shots, and any of them can be left out. */
export function CopyDialog({ run: { id, show, shot, revision: basedOn }, onClose }: { run: Run; onClose(): void }) {
  const client = useClient();
  const [left, setLeft] = useState<string[]>([]);
  const { data: plan, error } = useQuery({
    queryKey: ["copy-edits", id],
    queryFn: () => client.review.copyEdits(show, shot, {}, { basedOn, dryRun: true }),
    gcTime: 0,
  });
  const offered = plan?.shots.map((target) => target.shot) ?? [];
  const shots = offered.filter((name) => !left.includes(name));
  const copy = useAction(
    () => client.review.copyEdits(show, shot, { shots }, { basedOn }),
    (batch) => navigate(urls.batch(batch.id)),
  );
  return (
    <Dialog
      title="Copy the edits to the shots that share the simulation"
      onClose={onClose}
      onSubmit={() => copy.mutate()}
      actions={
        <Button type="submit" variant="primary" busy={copy.isPending} disabled={shots.length === 0}>
          Copy to {shots.length} {shots.length === 1 ? "shot" : "shots"}
        </Button>
      }
    >
      {error && <Notice tone="info">{error.message}</Notice>}
      {!plan && !error && <Loading />}
      {offered.map((name) => (
        <label key={name} className="row">
          <input
            type="checkbox"
            checked={!left.includes(name)}
            onChange={({ target }) =>
              setLeft(target.checked ? left.filter((other) => other !== name) : [...left, name])
            }
          />
          <span className="clip">{name}</span>
        </label>
      ))}
      {plan?.skipped.map((skipped) => (
        <p key={skipped.shot} className="muted">
          {skipped.shot}: {skipped.reason}
        </p>
      ))}
      {plan?.failures.map((failure) => (
        <Notice key={failure.shot} tone="bad">
          {failure.shot}: {failure.error}
        </Notice>
      ))}
    </Dialog>
  );
}
