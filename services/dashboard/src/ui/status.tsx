import "./status.css";
import type { Run } from "@crowdfarm/spec/api";

/** The state of a run, job, attempt, batch or worker. */
export function StateBadge({ state }: { state: string }) {
  return (
    <span className="state-badge" data-tone={state}>
      {state}
    </span>
  );
}

export function Progress({ progress: { done, total }, state }: Pick<Run, "progress" | "state">) {
  return (
    <span className="progress" data-tone={state}>
      <progress value={done} max={total} aria-label="Jobs done" />
      <span>
        {done}/{total}
      </span>
    </span>
  );
}

/** A bar divided among states. */
export function StateBar({ counts }: { counts: Record<string, number> }) {
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  const label = parts.map(([state, count]) => `${count} ${state}`).join(", ");
  return (
    <span className="state-bar" role="img" aria-label={label} title={label}>
      {parts.map(([state, count]) => (
        <span key={state} data-tone={state} style={{ flexGrow: count }} />
      ))}
    </span>
  );
}

/** How many there are in each state that has any. */
export function StateCounts({ counts }: { counts: Record<string, number> }) {
  return Object.entries(counts).map(
    ([state, count]) =>
      count > 0 && (
        <span key={state} className="tag" data-tone={state}>
          {count} {state}
        </span>
      ),
  );
}
