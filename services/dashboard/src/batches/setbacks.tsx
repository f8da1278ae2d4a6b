import type { Batch } from "@crowdfarm/spec/api";
import { Link } from "wouter";
import { urls } from "../app/urls.ts";
import { Notice } from "../ui/notice.tsx";

/** The shots of a batch, or of its dry run, that failed, were refused or were left out. */
export function Setbacks({ failures, skipped, banner }: Pick<Batch, "failures" | "skipped"> & { banner?: boolean }) {
  return (
    <>
      {failures.length > 0 && (
        <Notice tone="bad" banner={banner}>
          {failures.map(({ show, shot, index, source, run, job, error }) => {
            const name = shot ?? source ?? `Spec ${(index ?? 0) + 1}`;
            return (
              <div key={JSON.stringify([show, shot, index, run])}>
                {run ? <Link href={urls.run(run, "graph", { job })}>{name}</Link> : <strong>{name}</strong>}{" "}
                {run ? "failed" : "is refused"}: {error}
              </div>
            );
          })}
        </Notice>
      )}
      {skipped.length > 0 && (
        <Notice tone="warn" banner={banner}>
          {skipped.map(({ show, shot, reason }) => (
            <div key={`${show}\0${shot}`}>
              <strong>{shot}</strong> is skipped: {reason}
            </div>
          ))}
        </Notice>
      )}
    </>
  );
}
