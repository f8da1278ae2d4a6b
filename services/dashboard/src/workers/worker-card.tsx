import { counted } from "@crowdfarm/common";
import type { Worker } from "@crowdfarm/spec/api";
import { CirclePause, CirclePlay } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { queries } from "../api/queries.ts";
import { useClient, useSession } from "../api/session.ts";
import { useAction } from "../api/use-action.ts";
import { urls } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { Facts } from "../ui/facts.tsx";
import { Field } from "../ui/field.tsx";
import { dayAndTime, elapsed, mebibytes } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { StateBadge } from "../ui/status.tsx";

export function WorkerCard({ worker }: { worker: Worker }) {
  const { runsFarm } = useSession();
  const { name, state, reason, slots, jobs, tags } = worker;
  return (
    <section className="card stack" aria-label={name}>
      <header className="row">
        <h2 className="clip" title={name}>
          {name}
        </h2>
        <StateBadge state={state} />
        <span className="push" />
        {runsFarm && <DrainControl worker={worker} />}
      </header>
      <div className="row" data-tone="running">
        <progress value={jobs.length} max={Math.max(1, slots)} aria-label="Load" />
        <span className="muted">
          {jobs.length} of {counted(slots, "slot")}
        </span>
      </div>
      {reason && <Notice tone="warn">{reason}</Notice>}
      <div className="grow">
        {jobs.length === 0 && <p className="muted">No job is running.</p>}
        {jobs.map(({ id, show, stage, attempt, startedAt }) => (
          <div key={id} className="row">
            <span className="mono">{stage}</span>
            <Link className="clip" href={urls.shots({ show, state: "running" })}>
              {show}
            </Link>
            {attempt > 1 && (
              <span className="tag" data-tone="warn">
                attempt {attempt}
              </span>
            )}
            <span className="push muted nowrap">{elapsed({ startedAt, finishedAt: null })}</span>
          </div>
        ))}
      </div>
      <Facts
        facts={{
          Memory: mebibytes(worker.memoryMb),
          Tags: tags.length > 0 && tags.join(", "),
          Release: worker.release,
          Processes: worker.processes > 1 && worker.processes,
          "Last seen": state === "offline" && dayAndTime(worker.seenAt),
        }}
      />
    </section>
  );
}

function DrainControl({ worker: { name, state } }: { worker: Worker }) {
  const client = useClient();
  const [reason, setReason] = useState("");
  const refresh = () => queries.invalidateQueries({ queryKey: ["workers"] });
  const undrain = useAction(() => client.undrain(name), refresh);
  if (state === "drained" || state === "set-aside") {
    return (
      <Button icon={CirclePlay} busy={undrain.isPending} onClick={() => undrain.mutate()}>
        Undrain
      </Button>
    );
  }
  const drain = () => client.drain(name, reason || undefined).then(refresh);
  return (
    <ConfirmButton label="Drain" icon={CirclePause} question={`Drain ${name}?`} answer="Drain it" act={drain}>
      <p>It finishes the jobs that it has, and takes no more.</p>
      <Field label="Reason">
        <input
          placeholder="Optional"
          maxLength={1000}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
      </Field>
    </ConfirmButton>
  );
}
