import "./plan-summary.css";
import { groupBy } from "@crowdfarm/common";
import type { Plan } from "@crowdfarm/spec/api";
import { Changes } from "./changes.tsx";
import { Notice } from "./notice.tsx";

export const jobsToRun = ({ jobs }: Plan) => jobs.filter(({ cached }) => !cached);

/** What a dry run found for one shot: what changes, and which jobs will run and why. */
export function PlanSummary({ plan }: { plan: Plan }) {
  return (
    <div className="stack">
      {plan.warnings.map(({ field, message }) => (
        <Notice key={field + message} tone="warn">
          <code>{field}</code> {message}
        </Notice>
      ))}
      {plan.changes.length > 0 && <Changes changes={plan.changes} />}
      <table className="stages" aria-label="Jobs by stage">
        <thead>
          <tr>
            <th>Stage</th>
            <th className="number">Run</th>
            <th className="number">Cached</th>
            <th>Why</th>
          </tr>
        </thead>
        <tbody>
          {[...groupBy(plan.jobs, ({ stage }) => stage)].map(([stage, jobs]) => {
            const fresh = jobsToRun({ ...plan, jobs });
            return (
              <tr key={stage}>
                <td>{stage}</td>
                <td className="number">{fresh.length || ""}</td>
                <td className="number toned" data-tone="cached">
                  {jobs.length - fresh.length || ""}
                </td>
                <td className="muted">{fresh[0]?.why}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
