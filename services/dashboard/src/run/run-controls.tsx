import type { Control } from "@crowdfarm/client";
import type { Run } from "@crowdfarm/spec/api";
import { ArrowUpDown, BadgeCheck, Ban, type LucideIcon, Pause, Pencil, Play, RotateCw } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { isLive, rememberRun } from "../api/runs.ts";
import { useClient } from "../api/session.ts";
import { useAction } from "../api/use-action.ts";
import { urls } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { Field } from "../ui/field.tsx";

type Step = { control: Control; label: string; icon: LucideIcon };

const PAUSE: Step = { control: "pause", label: "Pause", icon: Pause };
const RETRY: Step = { control: "retry", label: "Retry", icon: RotateCw };

/** The one step that each state allows without asking. */
const STEPS: Partial<Record<Run["state"], Step>> = {
  queued: PAUSE,
  running: PAUSE,
  paused: { control: "resume", label: "Resume", icon: Play },
  failed: RETRY,
  cancelled: RETRY,
  succeeded: { control: "approve", label: "Approve", icon: BadgeCheck },
};

export function RunControls({ run }: { run: Run }) {
  const client = useClient();
  const send = async (control: Control) => rememberRun(await client.control(run.id, control));
  const action = useAction(send);
  const isShot = run.kind === "shot";
  const step = run.collectedAt || run.approved || (!isShot && run.state === "succeeded") ? undefined : STEPS[run.state];
  return (
    <>
      {step && (
        <Button icon={step.icon} busy={action.isPending} onClick={() => action.mutate(step.control)}>
          {step.label}
        </Button>
      )}
      {isLive(run) && (
        <ConfirmButton
          label="Cancel"
          icon={Ban}
          question="Cancel this run?"
          answer="Cancel the run"
          act={() => send("cancel")}
        >
          <p>Its running jobs are stopped, unless another run wants them. A retry keeps the jobs that have finished.</p>
        </ConfirmButton>
      )}
      {(isLive(run) || step === RETRY) && <Priority key={run.priority} run={run} />}
      {isShot && (
        <Link className="button" href={urls.submit(run.id)}>
          <Pencil size={14} /> Edit spec
        </Link>
      )}
    </>
  );
}

function Priority({ run }: { run: Run }) {
  const client = useClient();
  const [text, setText] = useState(String(run.priority));
  const act = async () => rememberRun(await client.setPriority(run.id, Number(text)));
  return (
    <ConfirmButton label="Priority" icon={ArrowUpDown} question="Change its priority" answer="Set" act={act}>
      <Field label="From 0 to 100. The higher goes first.">
        <input
          type="number"
          min={0}
          max={100}
          required
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
    </ConfirmButton>
  );
}
