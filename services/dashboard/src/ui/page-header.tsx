import "./page-header.css";
import type { Run } from "@crowdfarm/spec/api";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Facts } from "./facts.tsx";
import { Progress, StateBadge } from "./status.tsx";

interface Props {
  title: string;
  /** The pages above it, from the top. */
  trail: { label: string; href: string }[];
  work: Pick<Run, "state" | "progress">;
  facts: Record<string, ReactNode>;
  /** Its controls. */
  children: ReactNode;
}

/** Of a run or a batch. */
export function PageHeader({ title, trail, work: { state, progress }, facts, children }: Props) {
  return (
    <header className="page-header">
      <title>{`${title} · crowdfarm`}</title>
      <div className="row">
        {trail.map(({ label, href }) => (
          <span key={href} className="row muted">
            <Link href={href} className="clip">
              {label}
            </Link>
            <ChevronRight size={14} />
          </span>
        ))}
        <h1 className="clip" title={title}>
          {title}
        </h1>
        <StateBadge state={state} />
      </div>
      <div className="row">{children}</div>
      <footer className="row">
        <Facts facts={facts} />
        <Progress state={state} progress={progress} />
      </footer>
    </header>
  );
}
