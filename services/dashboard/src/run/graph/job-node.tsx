import { counted } from "@crowdfarm/common";
import type { Job } from "@crowdfarm/spec/api";
import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { Ban, Check, Circle, CircleDashed, DatabaseZap, Layers, LoaderCircle, type LucideIcon, X } from "lucide-react";
import { StateBar } from "../../ui/status.tsx";
import { standing, tally } from "../use-jobs.ts";

export type JobNode = Node<{ jobs: Job[]; isSelected: boolean; onOpen: () => void }>;

const ICONS: Record<string, LucideIcon> = {
  waiting: CircleDashed,
  ready: Circle,
  running: LoaderCircle,
  succeeded: Check,
  cached: DatabaseZap,
  failed: X,
  cancelled: Ban,
};

/** A fold takes the first of these that any of its jobs has. */
const URGENCY = ["failed", "running", "ready", "waiting", "cancelled", "succeeded", "cached"];

/** One job, or a fold of many. */
export function JobCard({ data: { jobs, isSelected, onOpen } }: NodeProps<JobNode>) {
  const [{ name, stage }] = jobs;
  const counts = tally(jobs);
  const state = URGENCY.find((one) => counts[one]) ?? standing(jobs[0]);
  const isFold = jobs.length > 1;
  const Icon = isFold ? Layers : ICONS[state];
  const label = isFold ? `Unfold ${counted(jobs.length, `${stage} job`)}` : `${name}: ${state}`;
  return (
    <>
      <Handle type="target" position={Position.Top} isConnectable={false} />
      <button
        type="button"
        className={isFold ? "job-card fold" : "job-card"}
        data-tone={state}
        aria-label={label}
        title={label}
        aria-pressed={isSelected}
        onClick={onOpen}
      >
        <Icon size={14} className={Icon === LoaderCircle ? "toned spin" : "toned"} />
        <span className="grow">
          <span className="row">
            <strong className="clip grow">{stage}</strong>
            <small className="toned">{isFold ? `× ${jobs.length}` : state === "cached" && state}</small>
          </span>
          {isFold ? (
            <StateBar counts={counts} />
          ) : (
            <small className="clip muted">{name.slice(name.indexOf("/") + 1 || name.length)}</small>
          )}
        </span>
      </button>
      <Handle type="source" position={Position.Bottom} isConnectable={false} />
    </>
  );
}
