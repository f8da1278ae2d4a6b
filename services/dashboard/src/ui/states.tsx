// What a view shows in place of its content.
import "./states.css";
import { messageOf } from "@crowdfarm/common";
import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, LoaderCircle, type LucideIcon, SearchX, WifiOff } from "lucide-react";
import type { ReactNode } from "react";
import { statusOf } from "../api/errors.ts";
import { Button } from "./button.tsx";

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="state">
      <Icon size={28} strokeWidth={1.5} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading() {
  return (
    <div className="state loading" role="status">
      <LoaderCircle size={20} className="spin" />
      Loading…
    </div>
  );
}

export function Offline() {
  return (
    <Empty icon={WifiOff} title="The service does not answer">
      <p>This page will carry on by itself when it is back.</p>
    </Empty>
  );
}

export function ErrorState({ error, retry }: { error: unknown; retry?: () => unknown }) {
  const isMissing = statusOf(error) === 404;
  return (
    <Empty icon={isMissing ? SearchX : CircleAlert} title={isMissing ? "Not found" : "This could not be shown"}>
      <p role="alert">{messageOf(error)}</p>
      {retry && !isMissing && <Button onClick={() => retry()}>Try again</Button>}
    </Empty>
  );
}

/** Shows a query's data, or why there is none yet. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <ErrorState error={query.error} retry={query.refetch} />;
  return query.isPaused ? <Offline /> : <Loading />;
}
