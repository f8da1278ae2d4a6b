import { counted } from "@crowdfarm/common";
import type { BatchPlan, Plan } from "@crowdfarm/spec/api";
import { useState } from "react";
import { Setbacks } from "../batches/setbacks.tsx";
import { figure } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { jobsToRun, PlanSummary } from "../ui/plan-summary.tsx";

export function BatchPlanView({ plan }: { plan: BatchPlan }) {
  const { shots, jobs } = plan;
  return (
    <>
      <Notice tone="info">
        {counted(shots.length, "shot")} would run {counted(jobs.run, "job")}, and reuse {figure(jobs.cached)}. Their
        unfinished runs would be superseded.
      </Notice>
      <Setbacks {...plan} />
      <div>
        {shots.map((shot, index) => (
          <PlannedShot key={`${shot.show}\0${shot.shot}`} plan={shot} startsOpen={index === 0} />
        ))}
      </div>
    </>
  );
}

function PlannedShot({ plan, startsOpen }: { plan: Plan; startsOpen: boolean }) {
  const [isOpen, setIsOpen] = useState(startsOpen);
  return (
    <details className="planned-shot" open={startsOpen} onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary>
        {plan.show} / <strong>{plan.shot}</strong>
        <span className="muted">
          {plan.warnings.length > 0 && `${counted(plan.warnings.length, "warning")} · `}
          {counted(plan.changes.length, "change")} · {jobsToRun(plan).length} of {counted(plan.jobs.length, "job")}
        </span>
      </summary>
      {isOpen && <PlanSummary plan={plan} />}
    </details>
  );
}
