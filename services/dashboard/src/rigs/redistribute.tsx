import { counted } from "@crowdfarm/common";
import type { RedistributeRequest } from "@crowdfarm/spec/api";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { newIdempotencyKey } from "../api/idempotency.ts";
import { useClient } from "../api/session.ts";
import { navigate, urls } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { versionName } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { BatchPlanView } from "./batch-plan.tsx";
import type { Kind, Version } from "./kinds.ts";

const SCOPE = [
  ["show", "Show"],
  ["sequence", "Sequence"],
  ["pattern", "Shots, such as sq010_*"],
] as const;

/** Nothing can be sent but the request whose dry run is on the screen. */
export function Redistribute({ kind, version, onClose }: { kind: Kind; version: Version; onClose: () => void }) {
  const repository = useClient()[kind];
  const [request, setRequest] = useState<RedistributeRequest>({
    version: version.version,
    show: version.show ?? undefined,
  });
  const dryRun = useMutation({
    mutationFn: async () => ({
      plan: await repository.redistribute(version.name, request, { dryRun: true }),
      idempotencyKey: newIdempotencyKey(),
    }),
  });
  const send = useMutation({
    mutationFn: (idempotencyKey: string) => repository.redistribute(version.name, request, { idempotencyKey }),
    onSuccess: ({ id }) => navigate(urls.batch(id)),
  });
  function change(changes: RedistributeRequest) {
    setRequest({ ...request, ...changes });
    dryRun.reset();
    send.reset();
  }

  const planned = dryRun.data;
  const error = dryRun.error ?? send.error;
  const actions = (
    <>
      <Button type="submit" variant={planned ? undefined : "primary"} busy={dryRun.isPending}>
        Dry run
      </Button>
      {planned && planned.plan.shots.length > 0 && (
        <Button variant="primary" busy={send.isPending} onClick={() => send.mutate(planned.idempotencyKey)}>
          Run {counted(planned.plan.shots.length, "shot")}
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      wide
      title={`Redistribute ${versionName(version)}`}
      onClose={onClose}
      onSubmit={dryRun.mutate}
      actions={actions}
    >
      <div className="scope">
        {SCOPE.map(([name, label]) => (
          <Field key={name} label={label}>
            <input
              placeholder="All"
              readOnly={name === "show" && version.show !== null}
              value={request[name] ?? ""}
              onChange={(event) => change({ [name]: event.target.value || undefined })}
            />
          </Field>
        ))}
      </div>
      <label className="row">
        <input
          type="checkbox"
          checked={request.includePinned ?? false}
          onChange={(event) => change({ includePinned: event.target.checked })}
        />
        Move the pins of pinned shots too
      </label>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {planned ? (
        <BatchPlanView plan={planned.plan} />
      ) : (
        <p className="muted">A dry run shows what would change and run. It writes nothing.</p>
      )}
    </Dialog>
  );
}
