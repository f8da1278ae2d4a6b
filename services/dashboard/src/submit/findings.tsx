// What a check found.
import { counted } from "@crowdfarm/common";
import type { Plan } from "@crowdfarm/spec/api";
import { Notice } from "../ui/notice.tsx";
import { jobsToRun, PlanSummary } from "../ui/plan-summary.tsx";
import type { PlacedFault } from "./locate.ts";

export function Faults({
  faults,
  onGo,
}: {
  faults: PlacedFault[];
  onGo: (place: { from: number; to: number }) => void;
}) {
  return (
    <section className="stack" aria-label="Faults">
      <Notice tone="bad">The spec has {counted(faults.length, "fault")}. Nothing was submitted.</Notice>
      {faults.map(({ field, message, place }) => (
        <button
          key={field + message}
          type="button"
          className="fault"
          disabled={!place}
          onClick={() => place && onGo(place)}
        >
          <span className="row">
            <code className="grow">{field || "The spec"}</code>
            {place && <span className="tag">line {place.line}</span>}
          </span>
          {message}
        </button>
      ))}
    </section>
  );
}

export function PlanFound({ plan }: { plan: Plan }) {
  return (
    <section className="stack" aria-label="Plan">
      <Notice tone="good">
        No faults. As revision {plan.revision} of {plan.shot}, it would run {jobsToRun(plan).length} of its{" "}
        {counted(plan.jobs.length, "job")}.
      </Notice>
      <PlanSummary plan={plan} />
    </section>
  );
}
